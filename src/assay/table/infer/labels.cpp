#include "assay/table/infer/labels.h"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/table/cells/letter_case.h"
#include "assay/table/cells/spelling.h"

namespace assay {
namespace {

// A column with more spellings holds ids or free text.
constexpr size_t kMostLabels = 10'000;

// NA is Namibia among countries and North America among regions.
bool has_codes_like_na(std::span<const std::string_view> spellings) {
  size_t codes = 0;
  size_t others = 0;
  for (const std::string_view text : spellings) {
    if (text == "EMEA" || text == "APAC" || text == "LATAM") return true;
    if (is_missing_mark_in_text(text)) continue;
    ++(text.size() == 2 && std::ranges::all_of(text, is_ascii_upper) ? codes : others);
  }
  return codes > 4 * others;
}

void blank_missing_marks(const std::string& name, std::span<std::string_view> spellings,
                         Notes& notes) {
  const bool na_is_value =
      std::ranges::find(spellings, "NA") != spellings.end() && has_codes_like_na(spellings);
  for (std::string_view& text : spellings) {
    if (text == "NA" && na_is_value) {
      notes.add("'NA' stands among other codes, and so was kept as a value, in {}.", name);
    } else if (is_missing_mark_in_text(text)) {
      notes.add(quote(text) + " was read as missing in {}.", name);
      text = {};
    }
  }
}

template <class Predicate>
bool has_neighbours(std::string_view text, Predicate are) {
  return std::ranges::adjacent_find(text, are) != text.end();
}

bool has_inner_capital(std::string_view text) {
  return has_neighbours(text,
                        [](char a, char b) { return is_ascii_lower(a) && is_ascii_upper(b); });
}

// A word, unlike a code, means the same in any case. Of single letters, only initials are words.
bool is_code(std::string_view text) {
  if (text.size() == 1) return std::string_view("yntfmYNTFM").find(text) == std::string_view::npos;
  return has_neighbours(text, [](char a, char b) {
    return (is_ascii_letter(a) && is_ascii_digit(b)) || (is_ascii_digit(a) && is_ascii_letter(b));
  });
}

bool names_an_id(std::string_view name) {
  const std::string lower = lower_ascii(name);
  const std::string_view last_word = std::string_view(lower).substr(lower.find_last_of("_-. ") + 1);
  constexpr auto kIdWords =
      std::to_array<std::string_view>({"id", "key", "token", "hash", "uid", "sku", "slug"});
  return std::ranges::find(kIdWords, last_word) != kIdWords.end() || name.ends_with("Id") ||
         (name.ends_with("ID") && has_inner_capital(name));
}

bool holds_ids(std::string_view name, std::span<const std::string_view> spellings,
               size_t folded_count, size_t rows) {
  const auto odd = static_cast<size_t>(std::ranges::count_if(spellings, has_inner_capital));
  const bool rarely_repeats = folded_count > 20 && 2 * folded_count > rows;
  return names_an_id(name) || rarely_repeats || (odd > 1 && 4 * odd > spellings.size());
}

void merge_letter_case(const std::string& name, std::span<std::string_view> spellings,
                       std::span<const size_t> counts, Notes& notes) {
  Dictionary folded;
  std::vector<int32_t> groups;
  std::vector<size_t> commonest;  // One a group: the spelling with the most rows.
  bool clashes = false;
  bool clashes_in_codes = false;
  for (size_t code = 0; code < spellings.size(); ++code) {
    groups.push_back(folded.code_of(fold_case(spellings[code])));
    if (folded.size() > commonest.size()) commonest.push_back(code);
    size_t& best = commonest[groups.back()];
    if (spellings[best] == spellings[code]) continue;
    clashes = true;
    clashes_in_codes |= is_code(spellings[code]);
    if (counts[code] > counts[best]) best = code;
  }
  if (!clashes) return;
  const size_t rows = std::reduce(counts.begin(), counts.end());
  if (clashes_in_codes || holds_ids(name, spellings, folded.size(), rows)) {
    notes.add("Values that differ only in letter case look like ids and were kept apart in {}.",
              name);
    return;
  }
  notes.add("Labels that differ only in letter case were read as one in {}.", name);
  for (size_t code = 0; code < spellings.size(); ++code) {
    spellings[code] = spellings[commonest[groups[code]]];
  }
}

}  // namespace

Column label_column(RawColumn raw, std::span<const size_t> counts, Notes& notes) {
  std::vector<std::string_view> spellings = raw.spellings.spellings();
  blank_missing_marks(raw.name, spellings, notes);
  if (std::ranges::all_of(spellings, &std::string_view::empty)) {
    return number_column(raw.name, std::vector<double>(raw.codes.size(), kMissingValue));
  }
  if (spellings.size() <= kMostLabels) merge_letter_case(raw.name, spellings, counts, notes);
  return text_column(raw.name, std::move(raw.codes), spellings);
}

}  // namespace assay
