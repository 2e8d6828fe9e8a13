#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assay/base/simd.h"
#include "assay/learn/binning.h"

namespace assay {

// What a linear model sees of a column: a number, or one indicator for each category. Rows are in
// RowLayout order.
struct LinearTerm {
  AlignedVector<float> values{};  // Of a number: mean 0 and variance 1 in training.
  std::vector<uint32_t> codes{};  // Of categories. Code 0 is for those that training never saw.
  std::vector<double> shares{};   // Each code's share of the training rows.

  size_t weight_count() const { return shares.empty() ? 1 : shares.size(); }
};

// The terms of column[rows], whose first `train` rows alone decide the scaling. A missing number
// becomes the mean, with a term to say so; missing text is a category.
std::vector<LinearTerm> linear_terms(const Column& column, std::span<const Row> rows, size_t train);

}  // namespace assay
