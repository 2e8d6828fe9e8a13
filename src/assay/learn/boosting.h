#pragma once

// Gradient-boosted trees (Friedman, 2001), on histograms (Ke et al., 2017).

#include <span>
#include <vector>

#include "assay/learn/feature_block.h"
#include "assay/learn/fit_step.h"
#include "assay/learn/tree_shape.h"
#include "assay/stats/labels.h"

namespace assay {

// The defaults are those of scikit-learn's HistGradientBoostingClassifier.
struct BoostingSettings {
  size_t trees = 100;
  float learning_rate = 0.1F;
  TreeShape shape{};
  // If not, splits fit the gradients by least squares and only the leaves take Newton steps.
  bool splits_by_hessian = true;
  bool balances_classes = false;
  double subsample = 1;  // The share of the rows that each tree learns from.
  // With a share of the rows held out, it stops once `patience` trees in a row have failed to lower
  // their loss by `tolerance`.
  double held_out = 0;
  size_t patience = 0;
  double tolerance = 0;
  uint64_t seed = 0;
};

// Fits the training rows of the blocks and predicts their `test_rows` test rows: log-odds, the
// probabilities of several classes, or amounts. Each split's fall in loss is added to the entry of
// `gains` for its column's source, if there is one.
std::vector<float> fit_and_predict(std::span<const FeatureBlock* const> blocks, const Labels& train,
                                   size_t test_rows, const BoostingSettings& settings,
                                   const BeforeStep& before_tree, std::span<double> gains = {});

}  // namespace assay
