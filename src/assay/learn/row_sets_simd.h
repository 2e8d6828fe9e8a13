#pragma once

// A leaf's rows are a bitmap over the fold. Splitting it reads one column in order, 64 rows a
// step, where a list of rows would have to gather; test rows are further bits, routed for free.

#include <array>
#include <cstdint>
#include <span>

namespace assay {

// The bins that a split sends left.
struct BinSet {
  // Of ordered bins, `first` to `last`; else the set bits of `members`.
  bool unordered = false;
  uint8_t first = 0;
  uint8_t last = 0;
  std::array<uint8_t, 32> members{};
};

// Moves the rows whose bin is in `goes_left` from `rows` to `left`, and returns their count.
// `bins` has 64 entries for each word.
size_t move_rows_left(const uint8_t* bins, const BinSet& goes_left, std::span<uint64_t> rows,
                      uint64_t* left);

// The most words that list_rows takes at once, and how far past its result it may write.
constexpr size_t kListedWords = 256;
constexpr size_t kListSlack = 64;

// Writes the numbers of the rows in `rows`, whose first bit is `first_row`, and returns how many.
size_t list_rows(std::span<const uint64_t> rows, uint32_t first_row, uint32_t* listed);

// Adds values[k] to the margin of each row in the bitmap that starts at rows[k * stride].
void add_leaf_values(const uint64_t* rows, size_t stride, std::span<const float> values,
                     std::span<float> margins);

}  // namespace assay
