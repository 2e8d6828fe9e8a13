#pragma once

// Random forests (Breiman, 2001) and extremely randomised trees.

#include <span>
#include <vector>

#include "assay/learn/fit_step.h"
#include "assay/learn/list_grower.h"
#include "assay/stats/labels.h"

namespace assay {

struct ForestSettings {
  size_t trees = 0;
  TreeShape shape{};
  CutChoice cuts = CutChoice::kBest;
  size_t bootstrap_draws = 0;  // Zero: each tree has every row once.
  bool balances_classes = false;
  uint64_t seed = 0;  // A tree's rows follow from this alone, whatever the columns.
};

// Fits the training rows of the blocks and predicts their `test_rows` test rows: the probability
// of each output's class, or amounts.
std::vector<float> fit_forest(std::span<const FeatureBlock* const> blocks, const Labels& train,
                              size_t test_rows, const ForestSettings& settings,
                              const BeforeStep& before_tree);

}  // namespace assay
