#include "assay/learn/boosted_tree.h"

#include <algorithm>
#include <numeric>

#include "assay/learn/list_grower.h"
#include "assay/learn/tree_grower.h"

namespace assay {
namespace {

class BitmapTrees : public BoostedTrees {
 public:
  BitmapTrees(std::span<const FeatureBlock* const> blocks, RowLayout layout, TreeShape shape)
      : grower_(blocks, layout, shape) {}

  void add_tree(const Round& round, std::span<float> margins) override {
    values_.clear();
    for (const LeafTotals& leaf :
         grower_.grow(round.split_sums, round.split_scale, round.threads)) {
      const bool same = round.leaf_sums == round.split_sums;
      values_.push_back(
          round.leaf_value(same ? leaf.sums : grower_.sum_over(values_.size(), round.leaf_sums)));
    }
    grower_.add_values(values_, margins, round.threads);
    for (const TreeSplit& split : grower_.splits_made()) {
      const size_t source = split.column->source;
      if (source < round.gains.size()) round.gains[source] += round.gain_unit * split.gain;
    }
  }

 private:
  TreeGrower grower_;
  std::vector<float> values_;
};

// It reports no gains.
class ListTrees : public BoostedTrees {
 public:
  ListTrees(std::span<const FeatureBlock* const> blocks, RowLayout layout, TreeShape shape)
      : train_rows_(layout.train),
        grower_(blocks, shape, CutChoice::kBestOrGrouped),
        asked_(layout.size()) {}

  void add_tree(const Round& round, std::span<float> margins) override {
    rows_.clear();
    for (Row row = 0; row < train_rows_; ++row) {
      if (round.split_sums[row] != 0) rows_.push_back({round.split_sums[row], row, 0});
    }
    std::iota(asked_.begin(), asked_.end(), 0);
    const auto add_leaf = [&](std::span<const ListedRow> rows, std::span<const Row> asked) {
      Sums sums = 0;
      for (const ListedRow& listed : rows) sums += round.leaf_sums[listed.row];
      const float value = round.leaf_value(sums);
      for (const Row row : asked) margins[row] += value;
    };
    grower_.grow({rows_, asked_, round.split_scale, round.key, add_leaf});
  }

 private:
  size_t train_rows_;
  ListGrower grower_;
  std::vector<ListedRow> rows_;
  std::vector<Row> asked_;
};

}  // namespace

std::unique_ptr<BoostedTrees> make_boosted_trees(std::span<const FeatureBlock* const> blocks,
                                                 RowLayout layout, TreeShape shape) {
  TreeShape bounded = shape;
  if (shape.depth < 32) bounded.leaves = std::min(shape.leaves, size_t{1} << shape.depth);
  if (TreeGrower::can_grow(bounded)) return std::make_unique<BitmapTrees>(blocks, layout, bounded);
  return std::make_unique<ListTrees>(blocks, layout, shape);
}

}  // namespace assay
