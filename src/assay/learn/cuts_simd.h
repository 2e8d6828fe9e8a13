#pragma once

// A cut is one way to split a leaf, stored as the Sums of the rows that it sends left. Cuts are
// linear in the rows, so a leaf's are its parent's less its sibling's, and one flat pass over them
// finds the best split of all ordered features at once.

#include <cstdint>
#include <span>

#include "assay/learn/sums.h"

namespace assay {

// Arrays of cuts are padded with zeros to a multiple of this, and kernels may read or write this
// far past the end of a range.
constexpr size_t kCutPadding = 16;

// cuts[to + i] = histogram[from] + ... + histogram[from + i], for each i below `count`.
struct CutRun {
  uint32_t from;
  uint32_t to;
  uint32_t count;
};

// The runs must be in ascending order of `to`.
void write_running_sums(const Sums* histogram, std::span<const CutRun> runs, Sums* cuts);

void subtract_sums(std::span<Sums> whole, const Sums* part);

// Adds `part` to `whole` and zeroes it.
void drain_sums(std::span<Sums> whole, Sums* part);

// What each side of a split must hold, in the units of Sums.
struct SideLimits {
  int32_t least_hessian;
  // The rows are enough if the bits under `count_mask` say so, or if no fewer rows could have so
  // large a hessian. The rare side that passes neither test only by wrap-around is passed over.
  int32_t least_rows;
  int32_t count_mask;
  int32_t hessian_of_too_few;
  float l2 = 0;  // Added to each H in a gain.
};

struct BestCut {
  // The fall in loss, G_left^2 / H_left + G_right^2 / H_right - G^2 / H. Zero if no cut is allowed.
  float gain = 0;
  uint32_t index = 0;  // The first, among equals.
};

// `cuts` need no padding with zeros, but kCutPadding entries after them must be readable.
BestCut find_best_cut(std::span<const Sums> cuts, Sums total, const SideLimits& limits);

// ranks[i] = how many keys are below keys[i]. `keys` is followed by kCutPadding readable entries,
// and `ranks` by as many writable ones.
void rank_keys(std::span<const int32_t> keys, int32_t* ranks);

}  // namespace assay
