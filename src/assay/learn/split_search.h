#pragma once

#include "assay/learn/cuts_simd.h"
#include "assay/learn/feature_block.h"
#include "assay/learn/row_sets_simd.h"
#include "assay/learn/tree_shape.h"

namespace assay {

struct TreeSplit {
  float gain = 0;  // Zero: there is none.
  const BinnedColumn* column = nullptr;
  BinSet goes_left{};
  Sums left = 0;
};

// A leaf, as far as the search for its split needs it.
struct LeafTotals {
  Sums sums = 0;
  size_t rows = 0;
};

// With nothing to learn from, missing test values follow the heavier side.
inline bool is_heavier_side(Sums side, Sums total) {
  return hessian_of(side) > hessian_of(total - side);
}

// Where all rows are alike, a gain up to this comes from rounding.
inline float rounding_gain(Sums total) {
  const auto gradient = static_cast<float>(gradient_of(total));
  return 1e-10F * gradient * gradient / static_cast<float>(hessian_of(total));
}

// Finds the best split of a leaf. One serves a whole tree.
class SplitSearch {
 public:
  SplitSearch(const SumScale& scale, const TreeShape& shape);

  // Among a block's features.
  TreeSplit best_split(const FeatureBlock& block, const Sums* cuts, const LeafTotals& leaf) const;

  BestCut best_cut_of(std::span<const Sums> cuts, Sums total) const {
    return find_best_cut(cuts, total, limits_);
  }

  // `bins` has the leaf's sums from the column's first bin on.
  TreeSplit split_categories(const BinnedColumn& column, const Sums* bins,
                             const LeafTotals& leaf) const;

 private:
  TreeSplit split_ordered(const FeatureBlock& block, const Sums* cuts, Sums total) const;

  SumScale scale_;
  SideLimits limits_;
};

}  // namespace assay
