#pragma once

// One round of boosting, on whichever grower suits the shape of its tree.

#include <functional>
#include <memory>
#include <span>

#include "assay/learn/feature_block.h"
#include "assay/learn/tree_shape.h"

namespace assay {

struct Round {
  const Sums* split_sums;  // What the splits go by. Zero for a row that is left out.
  SumScale split_scale;
  const Sums* leaf_sums;  // What a leaf's value goes by; often the same array.
  std::function<float(Sums)> leaf_value;
  uint64_t key;  // Of its random draws.
  size_t threads;
  std::span<double> gains;  // By source. Each split adds `gain_unit` times its gain.
  double gain_unit;
};

class BoostedTrees {
 public:
  virtual ~BoostedTrees() = default;

  // Grows a tree and adds it to the margins of all rows, training and test.
  virtual void add_tree(const Round& round, std::span<float> margins) = 0;
};

std::unique_ptr<BoostedTrees> make_boosted_trees(std::span<const FeatureBlock* const> blocks,
                                                 RowLayout layout, TreeShape shape);

}  // namespace assay
