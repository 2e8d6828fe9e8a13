#include "assay/learn/list_grower.h"

#include <algorithm>

#include <gtest/gtest.h>

#include "learn/plain_tree.h"

namespace assay {
namespace {

// The summed worth of the leaves of a tree on the plain tree's table.
double worth_of_listed_tree(const PlainTree& plain, TreeShape shape, CutChoice choice) {
  const size_t count = plain.columns().front().size();
  const auto blocks = plain.blocks();
  std::vector<Row> asked = all_rows(count);
  std::vector<ListedRow> rows;
  rows.reserve(count);
  for (const Row row : asked) rows.push_back({plain.row_sums()[row], row, 0});
  double worth = 0;
  size_t answered = 0;
  const auto take_leaf = [&](std::span<const ListedRow> learned, std::span<const Row> predicted) {
    EXPECT_TRUE(std::ranges::equal(learned, predicted, {}, &ListedRow::row));
    EXPECT_GE(learned.size(), shape.least_leaf_rows);
    worth += PlainTree::worth(plain.sum(predicted), shape.l2 * PlainTree::kScale.hessian);
    answered += predicted.size();
  };
  ListGrower(pointers_to(blocks), shape, choice)
      .grow({rows, asked, PlainTree::kScale, 1, take_leaf});
  EXPECT_EQ(answered, count);
  return worth;
}

}  // namespace

TEST(ListGrower, GrowsTheTreeThatBruteForceGrows) {
  const std::vector<TreeShape> shapes = {
      {.leaves = 9},
      {.leaves = 9, .least_leaf_rows = 5, .l2 = 30},
      {.leaves = kUnlimited, .least_leaf_rows = 1, .depth = 4},
      {.leaves = kUnlimited, .least_leaf_rows = 7, .least_split_rows = 60}};
  for (const TreeShape& shape : shapes) {
    for (const size_t columns : {1, 3, 6}) {
      const PlainTree plain(columns, 250, columns);
      const double worth = worth_of_listed_tree(plain, shape, CutChoice::kBest);
      EXPECT_NEAR(worth, plain.worth_of_best_tree(shape), 1e-6 * worth) << columns << " columns";
    }
  }
}

// Grown out, any tree ends with one leaf for each distinct row.
TEST(ListGrower, RandomCutsAndColumnsGoOnUntilNoRowsCanBeParted) {
  const PlainTree plain(3, 200, 5);
  const TreeShape full{.leaves = kUnlimited, .least_leaf_rows = 1, .columns = 1};
  const double expected = plain.worth_of_best_tree(full);
  for (const CutChoice choice : {CutChoice::kBest, CutChoice::kRandom}) {
    EXPECT_NEAR(worth_of_listed_tree(plain, full, choice), expected, 1e-6 * expected);
  }
}

}  // namespace assay
