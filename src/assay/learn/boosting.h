#pragma once

// Gradient-boosted trees (Friedman, 2001), on histograms (Ke et al., 2017).

#include <functional>
#include <span>
#include <vector>

#include "assay/learn/feature_block.h"
#include "assay/learn/tree_grower.h"
#include "assay/stats/labels.h"

namespace assay {

// The defaults are those of scikit-learn's HistGradientBoostingClassifier.
struct BoostingSettings {
  size_t trees = 100;
  float learning_rate = 0.1F;
  TreeShape shape{};
};

// Called before each tree; returns how many threads that tree may use. It may throw to cancel.
using BeforeTree = std::function<size_t()>;

// Fits the training rows of the blocks and predicts their `test_rows` test rows: log-odds, the
// probabilities of several classes, or amounts. Each split's fall in loss is added to the entry of
// `gains` for its column's source, if there is one.
std::vector<float> fit_and_predict(std::span<const FeatureBlock* const> blocks, const Labels& train,
                                   size_t test_rows, const BoostingSettings& settings,
                                   const BeforeTree& before_tree, std::span<double> gains = {});

}  // namespace assay
