#include "assay/scan/identity/sibling_flags.h"

#include <algorithm>
#include <unordered_set>

#include "assay/base/random.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

// One of a flag's two values. An empty cell has neither, unless that is the second value.
struct FlagValue {
  const Feature* feature = nullptr;
  bool high = false;

  bool is_set(Row row) const {
    const Column& column = *feature->column;
    if (!feature->facts.varies) return column.is_missing(row) != high;
    if (column.is_text()) return column.codes()[row] == (high ? 1 : 0);
    return column.values()[row] == (high ? feature->facts.greatest : feature->facts.least);
  }

  std::vector<Row> rows() const {
    std::vector<Row> set;
    for (Row row = 0; row < feature->column->size(); ++row) {
      if (is_set(row)) set.push_back(row);
    }
    return set;
  }
};

// A value of a flag whose rows are all of one class.
struct PureFlag {
  const Feature* feature;
  std::vector<Row> rows;
};

std::optional<int32_t> only_class(const FlagValue& value, std::span<const int32_t> classes) {
  std::optional<int32_t> seen;
  for (Row row = 0; row < classes.size(); ++row) {
    if (!value.is_set(row)) continue;
    if (seen && *seen != classes[row]) return std::nullopt;
    seen = classes[row];
  }
  return seen;
}

std::vector<Row> rarer_rows(const Feature& flag) {
  std::vector<Row> high = FlagValue{&flag, true}.rows();
  if (2 * high.size() <= flag.facts.filled) return high;
  return FlagValue{&flag, false}.rows();
}

// Whether other flags, set only where none of `terms` is, fill most of the rows that those leave.
bool continues_in_other_flags(const Scan& scan, std::span<const Feature* const> terms) {
  std::vector<uint8_t> taken(scan.data.table.rows());
  for (const Feature* term : terms) {
    for (const Row row : rarer_rows(*term)) taken[row] = 1;
  }
  const auto left = static_cast<size_t>(std::ranges::count(taken, 0));
  size_t filled = 0;
  for (const Feature& other : scan.features) {
    if (other.giveaway == Giveaway::kRecoding || !is_flag(other)) continue;
    for (const bool high : {true, false}) {
      const std::vector<Row> rows = FlagValue{&other, high}.rows();
      if (std::ranges::any_of(rows, [&](Row row) { return taken[row] != 0; })) continue;
      for (const Row row : rows) taken[row] = 1;
      filled += rows.size();
    }
  }
  return 2 * filled >= left && left > 0;
}

bool flags_have_few_patterns(const Scan& scan, std::span<const Feature* const> terms) {
  constexpr size_t kTellingFlags = 8;
  constexpr size_t kManyPatterns = 40;
  std::vector<FlagValue> flags;
  for (const Feature& feature : scan.features) {
    if (is_flag(feature)) flags.push_back({&feature, true});
  }
  if (flags.size() < terms.size() + kTellingFlags) return false;
  std::unordered_set<uint64_t> patterns;
  for (Row row = 0; row < scan.data.table.rows() && patterns.size() < kManyPatterns; ++row) {
    uint64_t pattern = 0;
    for (const FlagValue& flag : flags) pattern = mix_bits(pattern + (flag.is_set(row) ? 2 : 1));
    patterns.insert(pattern);
  }
  return patterns.size() < kManyPatterns;
}

// The rows that are evidence in their own right, and their number in each class.
struct FlagEvidence {
  std::vector<uint8_t> counts_row;
  std::vector<size_t> of_class;
  size_t rows = 0;

  explicit FlagEvidence(const Scan& scan)
      : counts_row(scan.data.table.rows(), scan.probe.independent_rows().empty() ? 1 : 0),
        of_class(scan.data.target.class_names.size()) {
    for (const Row row : scan.probe.independent_rows()) counts_row[row] = 1;
    for (Row row = 0; row < counts_row.size(); ++row) {
      of_class[scan.data.target.classes[row]] += counts_row[row];
      rows += counts_row[row];
    }
  }

  double surprise_of(const PureFlag& flag, size_t label) const {
    const auto set = static_cast<size_t>(
        std::ranges::count_if(flag.rows, [&](Row row) { return counts_row[row] != 0; }));
    return log_choose(rows, set) - log_choose(of_class[label], set);
  }
};

std::optional<FlagIdentity> find_one_hot(const Scan& scan,
                                         std::span<const std::vector<PureFlag>> by_class,
                                         std::span<const size_t> sizes,
                                         const FlagEvidence& evidence) {
  FlagIdentity found{.rows = scan.data.table.rows()};
  std::vector<size_t> spelled = {evidence.rows};
  for (size_t label = 0; label < by_class.size(); ++label) {
    const auto whole = std::ranges::find_if(
        by_class[label], [&](const PureFlag& flag) { return flag.rows.size() == sizes[label]; });
    if (whole == by_class[label].end()) continue;
    found.flags.push_back(whole->feature);
    found.covered += sizes[label];
    spelled.front() -= evidence.of_class[label];
    spelled.push_back(evidence.of_class[label]);
  }
  if (found.flags.size() < 2 || by_class.size() == 2) return std::nullopt;
  found.form = found.flags.size() + 1 >= by_class.size() ? FlagForm::kOneHot : FlagForm::kSomeHot;
  found.surprise = log_orderings(spelled) - static_cast<double>(found.flags.size()) *
                                                surprise_needed(2 * scan.features.size(), 1);
  return found.surprise >= surprise_needed(1, 1e-3) ? std::optional(found) : std::nullopt;
}

// Covers a class with its flags, the largest first.
std::optional<FlagIdentity> find_cover(const Scan& scan, std::vector<PureFlag> flags, size_t label,
                                       size_t size) {
  std::ranges::stable_sort(flags, std::greater(), [](const PureFlag& f) { return f.rows.size(); });
  std::vector<uint8_t> covered(scan.data.table.rows());
  FlagIdentity found{.form = FlagForm::kAnyOf, .label = label, .rows = size};
  size_t overlap = 0;
  for (const PureFlag& flag : flags) {
    const auto fresh = static_cast<size_t>(
        std::ranges::count_if(flag.rows, [&](Row row) { return covered[row] == 0; }));
    if (fresh == 0) continue;
    for (const Row row : flag.rows) covered[row] = 1;
    found.flags.push_back(flag.feature);
    found.covered += fresh;
    overlap += flag.rows.size() - fresh;
  }
  if (found.flags.size() < 2) return std::nullopt;
  // Conditions that a rare class needs rule out most other rows, and still do not tell which is it.
  const size_t missed = size - found.covered;
  if (10 * missed <= size && 4 * missed <= covered.size() - size) return found;
  found.form = FlagForm::kExclusive;
  if (overlap > 0 || 2 * missed > size || may_pick_groups(scan, found.flags)) return std::nullopt;
  return found;
}

}  // namespace

bool is_flag(const Feature& feature) {
  const ColumnFacts& facts = feature.facts;
  if (!facts.varies) return facts.filled > 0 && facts.missing > 0;
  if (feature.column->is_text()) return feature.column->levels().size() == 2;
  return std::ranges::none_of(feature.column->values(), [&](double value) {
    return value > facts.least && value < facts.greatest;
  });
}

std::optional<FlagIdentity> find_flag_identity(const Scan& scan,
                                               std::span<const Feature* const> features) {
  const Target& target = scan.data.target;
  if (target.kind == TargetKind::kNumeric) return std::nullopt;
  std::vector<std::vector<PureFlag>> by_class(target.class_names.size());
  size_t pure = 0;
  for (const Feature* feature : features) {
    if (!is_flag(*feature)) continue;
    for (const bool high : {true, false}) {
      const FlagValue value{feature, high};
      const std::optional<int32_t> label = only_class(value, target.classes);
      if (!label) continue;
      by_class[*label].push_back({feature, value.rows()});
      ++pure;
    }
  }
  if (pure < 2) return std::nullopt;
  const std::vector<size_t> sizes = scan.probe.outcomes().level_sizes();
  const FlagEvidence evidence(scan);
  if (auto one_hot = find_one_hot(scan, by_class, sizes, evidence)) return one_hot;
  const double needed = surprise_needed(2 * features.size(), 1e-3);
  for (size_t label = by_class.size(); label-- > 0;) {
    std::erase_if(by_class[label],
                  [&](const PureFlag& flag) { return evidence.surprise_of(flag, label) < needed; });
    if (by_class[label].size() < 2) continue;
    if (auto cover = find_cover(scan, std::move(by_class[label]), label, sizes[label]))
      return cover;
  }
  return std::nullopt;
}

bool may_pick_groups(const Scan& scan, std::span<const Feature* const> terms) {
  return std::ranges::all_of(terms, [](const Feature* term) { return is_flag(*term); }) &&
         (flags_have_few_patterns(scan, terms) || continues_in_other_flags(scan, terms));
}

}  // namespace assay
