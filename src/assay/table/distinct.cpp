#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <optional>

#include "assay/base/sort.h"
#include "assay/table/column.h"
#include "assay/table/dictionary.h"

namespace assay {
namespace {

// Keys order as their values do. Adding zero turns -0 into 0.
uint64_t ordered_key(double value) {
  const auto bits = std::bit_cast<uint64_t>(value + 0.0);
  constexpr uint64_t kSign = uint64_t{1} << 63;
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

Distinct distinct_text(const Column& column) {
  const std::span<const int32_t> codes = column.codes();
  Distinct distinct{{codes.begin(), codes.end()}, std::vector<Row>(column.levels().size())};
  for (size_t row = codes.size(); row-- > 0;) {
    if (codes[row] != Column::kMissingCode) distinct.first_rows[codes[row]] = static_cast<Row>(row);
  }
  return distinct;
}

// Gives up once the values are too many for a hash table that stays in the cache.
std::optional<Distinct> distinct_by_hashing(std::span<const double> values) {
  const size_t most = std::clamp<size_t>(values.size() / 16, 16, 1 << 15);
  const int bits = std::max(1, static_cast<int>(std::bit_width(2 * most)));
  std::vector<int32_t> slots(size_t{1} << bits, Column::kMissingCode);
  std::vector<uint64_t> keys;
  std::vector<Row> first_rows;
  Distinct distinct;
  distinct.codes.reserve(values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) {
      distinct.codes.push_back(Column::kMissingCode);
      continue;
    }
    const uint64_t key = ordered_key(values[row]);
    size_t at = (key ^ key >> 32) * 0x9e3779b97f4a7c15 >> (64 - bits);
    while (slots[at] != Column::kMissingCode && keys[slots[at]] != key) {
      at = (at + 1) & (slots.size() - 1);
    }
    if (slots[at] == Column::kMissingCode) {
      if (keys.size() == most) return std::nullopt;
      slots[at] = static_cast<int32_t>(keys.size());
      keys.push_back(key);
      first_rows.push_back(static_cast<Row>(row));
    }
    distinct.codes.push_back(slots[at]);
  }
  std::vector<int32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int32_t code) { return keys[code]; });
  std::vector<int32_t> ranks(keys.size());
  for (const int32_t code : order) {
    ranks[code] = static_cast<int32_t>(distinct.count());
    distinct.first_rows.push_back(first_rows[code]);
  }
  renumber(distinct.codes, ranks);
  return distinct;
}

// Sorts words that hold a key's leading bits above its row. The bits that did not fit matter only
// among the few rows whose leading bits tie.
Distinct distinct_by_sorting(std::span<const double> values) {
  uint64_t least = std::numeric_limits<uint64_t>::max();
  uint64_t greatest = 0;
  uint64_t any_bits = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    least = std::min(least, ordered_key(value));
    greatest = std::max(greatest, ordered_key(value));
    any_bits |= std::bit_cast<uint64_t>(value);
  }
  const auto row_bits = static_cast<int>(std::bit_width(values.size()));
  const int dropped =
      std::max(0, static_cast<int>(std::bit_width(greatest - least)) + row_bits - 64);
  // Whole numbers end in zeros, so dropping those loses nothing.
  const bool is_exact = dropped < std::countr_zero(any_bits) && least >= ordered_key(0);

  std::vector<uint64_t> words;
  words.reserve(values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    words.push_back((ordered_key(values[row]) - least) >> dropped << row_bits | row);
  }
  sort_values(words);

  const uint64_t row_mask = (uint64_t{1} << row_bits) - 1;
  const auto value_in = [&](uint64_t word) { return values[word & row_mask]; };
  Distinct distinct{std::vector<int32_t>(values.size(), Column::kMissingCode), {}};
  for (size_t start = 0, end = 0; start < words.size(); start = end) {
    while (end < words.size() && words[end] >> row_bits == words[start] >> row_bits) ++end;
    const std::span tie = std::span(words).subspan(start, end - start);
    if (!is_exact && !std::ranges::is_sorted(tie, {}, value_in)) {
      std::ranges::sort(tie, {}, [&](uint64_t word) { return std::pair(value_in(word), word); });
    }
    for (size_t i = 0; i < tie.size(); ++i) {
      const auto row = static_cast<Row>(tie[i] & row_mask);
      if (i == 0 || (!is_exact && value_in(tie[i - 1]) != values[row])) {
        distinct.first_rows.push_back(row);
      }
      distinct.codes[row] = static_cast<int32_t>(distinct.count() - 1);
    }
  }
  return distinct;
}

}  // namespace

Distinct distinct_values(const Column& column) {
  if (column.is_text()) return distinct_text(column);
  if (std::optional<Distinct> few = distinct_by_hashing(column.values())) return std::move(*few);
  return distinct_by_sorting(column.values());
}

}  // namespace assay
