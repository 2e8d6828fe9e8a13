#pragma once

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

// How one tree's Sums relate to real values.
struct SumScale {
  float gradient = 1;  // Integer units in a real 1.
  float hessian = 1;
  int count_bits = 0;
  int32_t largest_hessian = 0;  // No single row's is larger.
};

}  // namespace assay
