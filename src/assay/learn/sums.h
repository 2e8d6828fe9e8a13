#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace assay {

// The gradients and hessians of some rows, as integers in one word: a histogram update is one
// add, and no sum depends on the order of its terms. The signed gradient is the high half.
//
// Each row's hessian is one more than a multiple of a power of two, so the low bits of a sum also
// count its rows, modulo that power.
using Sums = uint64_t;

inline int32_t gradient_of(Sums sums) { return static_cast<int32_t>(sums >> 32); }
inline int32_t hessian_of(Sums sums) { return static_cast<int32_t>(sums); }
inline Sums make_sums(int32_t gradient, int32_t hessian) {
  return Sums{static_cast<uint32_t>(gradient)} << 32 | static_cast<uint32_t>(hessian);
}

// What the magnitudes of all rows' gradients, or their hessians, may add up to.
constexpr double kRoomOfASum = 2.1e9;

// Counting takes the bits that leave the average row 32 steps of hessian.
inline int count_bits_for(size_t rows) {
  const auto row_bits = static_cast<int>(std::bit_width(rows));
  return std::clamp(26 - row_bits, 0, row_bits);
}

// How one tree's Sums relate to real values.
struct SumScale {
  float gradient = 1;  // Integer units in a real 1.
  float hessian = 1;
  int count_bits = 0;
  int32_t largest_hessian = 0;  // No single row's is larger.
};

}  // namespace assay
