#pragma once

// A loss turns the training rows' margins into Sums, anew for each tree, and a leaf's into a step.

#include <cstdint>
#include <span>

#include "assay/base/simd.h"
#include "assay/learn/sums.h"

namespace assay {

class LogisticLoss {
 public:
  LogisticLoss(std::span<const uint8_t> labels, size_t padded_rows);

  float prior() const { return prior_; }
  const Sums* row_sums() const { return row_sums_.data(); }
  SumScale update(std::span<const float> margins, size_t threads);
  static double step(Sums sums, const SumScale& scale);
  // What a unit of gain at the tree's own scale is worth beside those of other trees.
  static double gain_weight() { return 1; }

 private:
  float prior_;
  AlignedVector<int8_t> signs_;
  AlignedVector<float> gradients_;
  AlignedVector<Sums> row_sums_;
};

// A row's hessian is 1, and its gradient is in standard deviations of the present errors, so that
// noise gains as much as it does under the logistic loss.
class SquaredLoss {
 public:
  SquaredLoss(std::span<const float> amounts, size_t padded_rows);

  float prior() const { return prior_; }
  const Sums* row_sums() const { return row_sums_.data(); }
  SumScale update(std::span<const float> margins, size_t threads);
  double step(Sums sums, const SumScale& scale) const;
  double gain_weight() const { return deviation_ * deviation_; }

 private:
  std::span<const float> amounts_;
  float prior_ = 0;
  double deviation_ = 1;
  AlignedVector<float> errors_;
  AlignedVector<Sums> row_sums_;
};

}  // namespace assay
