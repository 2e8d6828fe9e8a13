#pragma once

// The two passes of a random cut over a node's bins, once they lie together.

#include <cstdint>
#include <span>

#include "assay/learn/sums.h"

namespace assay {

// The kernels read this many entries past the end. Those must repeat a bin, with sums of zero.
constexpr size_t kGatherPadding = 16;

struct BinRange {
  uint32_t lowest;   // Of the values. Meaningless if all are missing.
  uint32_t highest;  // The missing bin if all are missing.
  bool has_missing;
};

BinRange range_of_bins(std::span<const uint8_t> bins);

// Of the rows whose bin is from `first` to `last`.
Sums sum_of_bins(std::span<const uint8_t> bins, const int32_t* gradients, const int32_t* hessians,
                 uint8_t first, uint8_t last);

}  // namespace assay
