#pragma once

#include <span>
#include <vector>

#include "assay/base/simd.h"
#include "assay/stats/labels.h"

namespace assay {

// Squared error for amounts, and log loss for two classes or several. Margins and errors hold the
// padded training rows once for each of `margin_count()`.
class LinearLoss {
 public:
  LinearLoss(const Labels& train, bool balances_classes);

  size_t margin_count() const { return priors_.size(); }
  // The best constant margin, and about how the loss of a row curves there.
  double prior(size_t margin) const { return priors_[margin]; }
  double curvature(size_t margin) const { return curvatures_[margin]; }
  // What the errors of a constant model are measured in.
  double error_unit() const { return error_unit_; }

  // The derivative of the loss by each margin.
  void write_errors(std::span<const float> margins, std::span<float> errors) const;

 private:
  void start_amounts();
  void start_classes(bool balanced);

  const Labels* train_;
  AlignedVector<int8_t> signs_;
  AlignedVector<float> row_weights_;  // Zero in the padding.
  std::vector<double> priors_;
  std::vector<double> curvatures_;
  double error_unit_ = 1;
};

}  // namespace assay
