#pragma once

// A loss turns the training rows' margins into Sums, anew for each tree, and a leaf's into a step.

#include <cstdint>
#include <span>

#include "assay/base/simd.h"
#include "assay/learn/logistic_loss_simd.h"
#include "assay/learn/sums.h"

namespace assay {

class LogisticLoss {
 public:
  LogisticLoss(std::span<const uint8_t> labels, size_t padded_rows, bool balanced);

  float prior() const { return prior_; }
  const Sums* row_sums() const { return row_sums_.data(); }
  SumScale update(std::span<const float> margins, size_t threads);
  static double step(Sums sums, const SumScale& scale, double l2);
  double mean_loss(std::span<const float> margins, std::span<const uint32_t> rows) const;
  // What a unit of gain at the tree's own scale is worth beside those of other trees.
  static double gain_weight() { return 1; }

 private:
  float prior_;
  SignWeights weights_;  // As shares of the heavier.
  float heavier_weight_ = 1;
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
  double step(Sums sums, const SumScale& scale, double l2) const;
  // As a share of the prior's, since amounts have no natural unit.
  double mean_loss(std::span<const float> margins, std::span<const uint32_t> rows) const;
  double gain_weight() const { return deviation_ * deviation_; }

 private:
  std::span<const float> amounts_;
  float prior_ = 0;
  double deviation_ = 1;
  AlignedVector<float> errors_;
  AlignedVector<Sums> row_sums_;
};

}  // namespace assay
