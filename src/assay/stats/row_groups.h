#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <ranges>
#include <span>
#include <vector>

namespace assay {

// Rows by key. Those of one key keep the order in which they came.
struct RowGroups {
  std::vector<uint32_t> rows{};
  std::vector<uint32_t> starts{0};  // In `rows`: one a key, then the end.

  size_t count() const { return starts.size() - 1; }
  size_t size_of(size_t key) const { return starts[key + 1] - starts[key]; }
  std::span<const uint32_t> of(size_t key) const {
    return std::span(rows).subspan(starts[key], size_of(key));
  }
  std::span<uint32_t> of(size_t key) { return std::span(rows).subspan(starts[key], size_of(key)); }
};

// A counting sort. `key_of[row]` is from 0 to `keys` - 1 for each of `rows`.
template <class Rows, class Keys>
RowGroups group_rows(const Rows& rows, const Keys& key_of, size_t keys) {
  RowGroups groups{std::vector<uint32_t>(rows.size()), std::vector<uint32_t>(keys + 1)};
  for (const uint32_t row : rows) ++groups.starts[key_of[row] + 1];
  std::partial_sum(groups.starts.begin(), groups.starts.end(), groups.starts.begin());
  std::vector<uint32_t> next = groups.starts;
  for (const uint32_t row : rows) {
    const auto key = static_cast<size_t>(key_of[row]);
    groups.rows[next[key]++] = row;
  }
  return groups;
}

// Of every row that `key_of` has.
template <class Keys>
RowGroups group_rows(const Keys& key_of, size_t keys) {
  return group_rows(std::views::iota(uint32_t{0}, static_cast<uint32_t>(key_of.size())), key_of,
                    keys);
}

}  // namespace assay
