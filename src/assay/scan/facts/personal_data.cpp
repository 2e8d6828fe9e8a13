#include "assay/scan/facts/personal_data.h"

#include <algorithm>
#include <deque>

#include <fmt/core.h>
#include <re2/re2.h>
#include <re2/set.h>

#include "assay/contract/categories.h"
#include "assay/scan/facts/personal_patterns.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

// This many distinct matches settle whether a column holds a kind of value.
constexpr size_t kMostMatchesExamined = 10'000;
constexpr double kSmallestPersonalNumber = 1e8;
constexpr double kSurpriseOfRealChecksums = 11;

// A match may not be part of a longer word, code or number.
std::string standing_alone(std::string_view expression) {
  return fmt::format(
      R"((?:^|[^\w.+-]|(?:^|[^\d\w])[.-]|[a-z]{{2}}\.)({})(?:$|[^\w.-]|[.-](?:$|\W)))", expression);
}

class PersonalMatchers {
 public:
  PersonalMatchers() : any_(RE2::Latin1, RE2::UNANCHORED) {
    for (const PersonalPattern& pattern : personal_patterns()) {
      alone_.emplace_back(standing_alone(pattern.expression), RE2::Latin1);
      if (!pattern.needs_name()) any_.Add(alone_.back().pattern(), nullptr);
    }
    any_.Compile();
  }

  // One pass for all the patterns that need no name.
  bool matches_any(std::string_view cell) const {
    RE2::Set::ErrorInfo error{};
    return any_.Match({cell.data(), cell.size()}, nullptr, &error) ||
           error.kind != RE2::Set::kNoError;
  }

  enum class Found { kNothing, kInvalid, kValid };

  Found search(size_t pattern, std::string_view cell) const {
    re2::StringPiece rest(cell.data(), cell.size());
    re2::StringPiece piece;
    Found found = Found::kNothing;
    while (RE2::FindAndConsume(&rest, alone_[pattern], &piece)) {
      const std::string_view match(piece.data(), piece.size());
      if (is_inside_spaced_number(cell, match)) continue;
      if (personal_patterns()[pattern].is_valid(match)) return Found::kValid;
      found = Found::kInvalid;
    }
    return found;
  }

 private:
  // As three groups of a card's four are.
  static bool is_inside_spaced_number(std::string_view cell, std::string_view match) {
    static const RE2 goes_on(R"( \d{4}\b)");
    static const RE2 came_before(R"(\d{4} )");
    if (match.find(' ') == std::string_view::npos) return false;
    const auto start = static_cast<size_t>(match.data() - cell.data());
    re2::StringPiece after(match.data() + match.size(), cell.size() - start - match.size());
    return RE2::Consume(&after, goes_on) ||
           (start >= 5 && RE2::FullMatch({match.data() - 5, 5}, came_before));
  }

  std::deque<RE2> alone_;
  RE2::Set any_;
};

const PersonalMatchers& personal_matchers() {
  static const PersonalMatchers matchers;
  return matchers;
}

bool names_kind(const NameWords& words, std::string_view kind) {
  return words.has(std::ranges::find(personal_names(), kind, &PersonalName::kind)->phrases);
}

struct PatternTally {
  bool open = true;  // Still being looked for.
  bool named = false;
  size_t matches = 0;
  std::vector<size_t> valid_levels{};

  bool confirms(const PersonalPattern& pattern) const {
    const size_t valid = valid_levels.size();
    if (valid == 0) return false;
    if (2 * valid >= matches && (pattern.distinctive || named)) return true;
    return static_cast<double>(valid) >=
               3 * pattern.valid_by_chance * static_cast<double>(matches) &&
           binomial_surprise(valid, matches, pattern.valid_by_chance) >= kSurpriseOfRealChecksums;
  }
};

void tally_cell(std::string_view cell, size_t level, bool column_is_named,
                std::span<PatternTally> tallies) {
  const CellShape shape = CellShape::of(cell);
  bool screened = column_is_named;
  for (size_t i = 0; i < tallies.size(); ++i) {
    const PersonalPattern& pattern = personal_patterns()[i];
    PatternTally& tally = tallies[i];
    if (!tally.open || !shape.covers(pattern.needs)) continue;
    if (!screened && !personal_matchers().matches_any(cell)) return;
    screened = true;
    const auto found = personal_matchers().search(i, cell);
    if (found == PersonalMatchers::Found::kNothing) continue;
    tally.open = ++tally.matches < kMostMatchesExamined;
    if (found == PersonalMatchers::Found::kInvalid) continue;
    tally.valid_levels.push_back(level);
    if (!pattern.distinctive && !tally.named)
      tally.named = names_kind(NameWords(cell), pattern.kind);
  }
}

std::vector<PersonalValues> search_text(const Column& column, const NameWords& name) {
  const std::span<const PersonalPattern> patterns = personal_patterns();
  std::vector<PatternTally> tallies(patterns.size());
  bool column_is_named = false;
  for (size_t i = 0; i < patterns.size(); ++i) {
    tallies[i].named = names_kind(name, patterns[i].kind);
    const bool is_version =
        patterns[i].kind == "ip_address" && name.has("version,build,release,agent");
    tallies[i].open = !is_version && (tallies[i].named || !patterns[i].needs_name());
    column_is_named = column_is_named || (tallies[i].named && patterns[i].needs_name());
  }
  for (size_t level = 0; level < column.levels().size(); ++level) {
    tally_cell(column.levels()[level], level, column_is_named, tallies);
  }
  std::vector<PersonalValues> found;
  std::vector<bool> holds_kind;
  for (size_t i = 0; i < patterns.size(); ++i) {
    if (!tallies[i].confirms(patterns[i])) continue;
    if (found.empty() || found.back().kind != patterns[i].kind) {
      found.push_back({patterns[i].kind});
      holds_kind.assign(column.levels().size(), false);
    }
    for (const size_t level : tallies[i].valid_levels) holds_kind[level] = true;
    found.back().rows = static_cast<size_t>(std::ranges::count_if(
        column.codes(), [&](int32_t code) { return code >= 0 && holds_kind[code]; }));
    found.back().counted_all = found.back().counted_all && tallies[i].open;
  }
  return found;
}

// Numbers have one form throughout a column, so the first long ones stand for the rest.
std::vector<PersonalValues> search_numbers(const Column& column, const NameWords& name) {
  constexpr size_t kMostNumbersSpelled = 2000;
  std::vector<Row> rows;
  Row row = 0;
  for (; row < column.size() && rows.size() < kMostNumbersSpelled; ++row) {
    if (column.values()[row] >= kSmallestPersonalNumber) rows.push_back(row);
  }
  std::vector<PersonalValues> found = search_text(as_categories(column.take(rows)), name);
  for (PersonalValues& values : found) values.counted_all = row == column.size();
  return found;
}

// A flag, a count or a category is about the thing named, and is not that thing.
bool could_hold(std::string_view kind, const Column& column, const ColumnFacts& facts) {
  // People share names and streets, but not numbers.
  const size_t most_values_of_a_category = kind == "person_name" || kind == "address" ? 3 : 20;
  if (facts.filled == 0 ||
      facts.name.has("has,is,count,type,domain,brand,model,network,provider,status,country,os")) {
    return false;
  }
  if (column.type() == ColumnType::kTime) return kind == "birth_date";
  if (column.type() == ColumnType::kInteger) {
    return facts.least >= 1e5 && !facts.name.has("amount,balance,limit,spend,income,bytes");
  }
  const size_t values = column.levels().size();
  return values > most_values_of_a_category || 2 * values > facts.filled;
}

std::string_view kind_by_name(const Column& column, const ColumnFacts& facts) {
  for (const PersonalName& name : personal_names()) {
    if (facts.name.has(name.phrases)) return could_hold(name.kind, column, facts) ? name.kind : "";
  }
  const bool is_bare_name = facts.name.words().size() == 1 && facts.name.has("name");
  return is_bare_name && column.is_text() && could_hold("person_name", column, facts)
             ? "person_name"
             : "";
}

}  // namespace

std::vector<std::string> PersonalData::kinds() const {
  std::vector<std::string> names(by_value.size());
  std::ranges::transform(by_value, names.begin(), &PersonalValues::kind);
  if (names.empty() && !by_name.empty()) names.emplace_back(by_name);
  return names;
}

PersonalData find_personal_data(const Column& column, const ColumnFacts& facts) {
  PersonalData found{.by_name = kind_by_name(column, facts)};
  if (column.is_text()) {
    found.by_value = search_text(column, facts.name);
  } else if (column.type() == ColumnType::kInteger && facts.greatest >= kSmallestPersonalNumber) {
    // A count of something, such as mobile_bytes, does not get the benefit of its name.
    found.by_value = search_numbers(column, found.by_name.empty() ? NameWords() : facts.name);
  }
  return found;
}

bool may_be_personal(std::string_view cell) {
  for (size_t i = 0; i < personal_patterns().size(); ++i) {
    if (personal_patterns()[i].needs_name()) continue;
    if (personal_matchers().search(i, cell) == PersonalMatchers::Found::kValid) return true;
  }
  return false;
}

}  // namespace assay
