#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "assay/leakage/suspects/view.h"

namespace assay {

// The rows of some places by bin and label, in two halves of the sample, for an AUC of the column
// alone that no model is needed for.
struct Lookup {
  static constexpr size_t kCells = 4 * View::kBins;

  static size_t cell(uint8_t bin, uint8_t part, uint8_t label) {
    return size_t{bin} << 2 | (part & 1U) << 1 | label;
  }

  Lookup() = default;
  // Of the whole sample.
  Lookup(std::span<const uint8_t> bins, const Sample& sample, const Labels& contrast);

  Lookup& operator+=(const Lookup& other);
  Lookup operator-(const Lookup& other) const;

  size_t rows_of(uint8_t label) const;
  // A quick test that nearly every column with no link to the label fails.
  bool may_reach_high_auc() const;
  // The better of the bins in their own order, if they have one, and each half's bins in the order
  // of their rates in the other half. 0.5 without both labels.
  double auc(bool ordered) const;

  std::array<uint32_t, kCells> counts{};
};

// The share of what `lower` leaves short of a perfect score that `higher` gains.
inline double share_of_headroom(double higher, double lower) {
  return lower < 1 ? (higher - lower) / (1 - lower) : 0;
}

}  // namespace assay
