#pragma once

// Gradient-boosted trees for a binary target (Friedman, 2001), on histograms (Ke et al., 2017).

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "assay/learn/feature_block.h"
#include "assay/learn/tree_grower.h"

namespace assay {

// The defaults are those of scikit-learn's HistGradientBoostingClassifier.
struct BoostingSettings {
  size_t trees = 100;
  float learning_rate = 0.1F;
  TreeShape shape{};
};

// Called before each tree; returns how many threads that tree may use. It may throw to cancel.
using BeforeTree = std::function<size_t()>;

// Fits the training rows of the blocks and returns the log-odds of their `test_rows` test rows.
std::vector<float> fit_and_predict(std::span<const FeatureBlock* const> blocks,
                                   std::span<const uint8_t> train_labels, size_t test_rows,
                                   const BoostingSettings& settings, const BeforeTree& before_tree);

}  // namespace assay
