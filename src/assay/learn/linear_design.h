#pragma once

#include <span>
#include <vector>

#include "assay/learn/linear_terms.h"

namespace assay {

// Some terms as a matrix that is never written out. Its first column is the intercept, and the
// indicators of categories are centred like the numbers, which speeds up the fit.
class LinearDesign {
 public:
  LinearDesign(std::span<const LinearTerm* const> terms, RowLayout layout);

  size_t term_count() const { return terms_.size(); }
  size_t width() const { return variances_.size(); }
  // Of each column, in training; 1 for the intercept.
  std::span<const double> variances() const { return variances_; }

  // The matrix times `weights`, for whole words of rows from `first_row` on.
  void multiply(std::span<const double> weights, size_t first_row, std::span<float> margins) const;

  // The transposed training rows times `errors`, which are zero in the padding.
  void correlate(std::span<const float> errors, std::span<double> products) const;

 private:
  std::span<const LinearTerm* const> terms_;
  AlignedVector<float> ones_;
  std::vector<double> variances_;
};

}  // namespace assay
