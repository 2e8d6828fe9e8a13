#include "assay/learn/tree_grower.h"

#include <algorithm>

#include <gtest/gtest.h>

#include "learn/plain_tree.h"

namespace assay {

TEST(TreeGrower, GrowsTheTreeThatBruteForceGrows) {
  // Between them: lanes shared and not, several blocks, a partly filled last word.
  const std::vector<std::pair<size_t, size_t>> shapes = {{39, 2},  {64, 1},   {130, 3}, {333, 5},
                                                         {640, 6}, {1000, 4}, {150, 70}};
  uint64_t seed = 0;
  for (const auto& [rows, column_count] : shapes) {
    const PlainTree plain(++seed, rows, column_count);
    const auto blocks = plain.blocks();
    const TreeShape shape{
        .leaves = 9, .depth = seed == 5 ? 2 : kUnlimited, .l2 = seed == 4 ? 30.0 : 0};
    TreeGrower grower(pointers_to(blocks), {rows, 0}, shape);
    const std::span<const LeafTotals> leaves = grower.grow(plain.row_sums(), PlainTree::kScale, 1);

    // The rows that get a leaf's value are the rows that it summed.
    std::vector<float> numbers(leaves.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::vector<float> leaf_of(round_up(rows, 64));
    grower.add_values(numbers, leaf_of, 1);
    double worth = 0;
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      std::vector<Row> members = all_rows(rows);
      std::erase_if(members, [&](Row row) { return leaf_of[row] != numbers[leaf]; });
      EXPECT_EQ(members.size(), leaves[leaf].rows);
      EXPECT_GE(members.size(), shape.least_leaf_rows);
      EXPECT_EQ(plain.sum(members), leaves[leaf].sums);
      EXPECT_EQ(grower.sum_over(leaf, plain.row_sums()), leaves[leaf].sums);
      worth += PlainTree::worth(leaves[leaf].sums, shape.l2 * PlainTree::kScale.hessian);
    }
    EXPECT_NEAR(worth, plain.worth_of_best_tree(shape), 1e-6 * worth) << rows << " rows";
  }
}

}  // namespace assay
