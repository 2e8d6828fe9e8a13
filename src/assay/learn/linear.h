#pragma once

// Logistic regression, multinomial for several classes, and ridge regression for amounts.

#include <span>
#include <vector>

#include "assay/learn/fit_step.h"
#include "assay/learn/linear_terms.h"
#include "assay/stats/labels.h"

namespace assay {

struct LinearSettings {
  size_t most_iterations = 0;
  double l2 = 0;         // Half of this times the squared weights is added to the summed loss.
  double tolerance = 0;  // Of the mean gradient.
  bool balances_classes = false;
};

// Fits the training rows of the terms and predicts their `test_rows` test rows: log-odds, the
// probabilities of several classes, or amounts.
std::vector<float> fit_linear(std::span<const LinearTerm* const> terms, const Labels& train,
                              size_t test_rows, const LinearSettings& settings,
                              const BeforeStep& before_iteration);

}  // namespace assay
