#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assay/base/simd.h"
#include "assay/learn/feature_block.h"
#include "assay/learn/split_search.h"

namespace assay {

// Grows small trees on one fold, best leaf first, and reuses its memory from tree to tree.
class TreeGrower {
 public:
  // It searches every column, and a byte must hold a leaf's number.
  static bool can_grow(const TreeShape& shape) {
    return shape.leaves <= 256 && shape.columns == kUnlimited &&
           shape.least_split_rows <= 2 * shape.least_leaf_rows;
  }

  TreeGrower(std::span<const FeatureBlock* const> blocks, RowLayout layout, TreeShape shape);

  // Returns the totals of each leaf. `row_sums` has one entry a training row.
  std::span<const LeafTotals> grow(const Sums* row_sums, const SumScale& scale, size_t threads);

  std::span<const TreeSplit> splits_made() const { return made_; }

  // The total of other sums over a leaf's training rows.
  Sums sum_over(size_t leaf, const Sums* row_sums);

  // Adds each leaf's value to the margins of its rows, training and test, in the last tree grown.
  void add_values(std::span<const float> values, std::span<float> margins, size_t threads) const;

 private:
  struct PlacedBlock {
    const FeatureBlock* block;
    size_t histogram;
    size_t cuts;
  };
  // What one thread works in.
  struct Scratch {
    AlignedVector<Sums> histogram;
    std::vector<uint32_t> listed;
  };

  uint64_t* rows_of(size_t leaf) { return &leaf_rows_[leaf * words_]; }
  void plant_root();
  void divide(size_t parent, size_t child);
  size_t fill_histograms(size_t leaf);
  void search(size_t counted, size_t subtracted, const SplitSearch& search);

  RowLayout layout_;
  TreeShape shape_;
  size_t words_;
  size_t lanes_ = 0;
  size_t histogram_size_ = 0;
  size_t cut_count_ = 0;
  std::vector<PlacedBlock> blocks_;
  std::vector<Scratch> scratch_;
  std::vector<size_t> moved_by_shard_;
  std::vector<std::array<TreeSplit, 2>> splits_by_block_;

  // One entry a leaf.
  AlignedVector<uint64_t> leaf_rows_;
  std::vector<AlignedVector<Sums>> cuts_;
  std::vector<LeafTotals> totals_;
  std::vector<TreeSplit> splits_;
  std::vector<size_t> depths_;

  // Of the tree being grown.
  std::vector<TreeSplit> made_;
  const Sums* row_sums_ = nullptr;
  size_t threads_ = 1;
};

}  // namespace assay
