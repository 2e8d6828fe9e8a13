#pragma once

#include "assay/learn/cuts_simd.h"
#include "assay/learn/feature_block.h"
#include "assay/learn/row_sets_simd.h"

namespace assay {

struct Split {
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

// Finds the best split of a leaf among a block's features. One serves a whole tree.
class SplitSearch {
 public:
  SplitSearch(const SumScale& scale, size_t least_leaf_rows);

  Split best_split(const FeatureBlock& block, const Sums* cuts, const LeafTotals& leaf) const;

 private:
  Split split_ordered(const FeatureBlock& block, const Sums* cuts, Sums total) const;
  Split split_categories(const BinnedColumn& column, const Sums* bins,
                         const LeafTotals& leaf) const;

  SumScale scale_;
  SideLimits limits_;
};

}  // namespace assay
