#include "assay/learn/tree_grower.h"

#include <algorithm>
#include <functional>
#include <set>

#include <gtest/gtest.h>

#include "learn/samples.h"

namespace assay {
namespace {

constexpr size_t kLeastRows = 20;
constexpr int kCountBits = 11;

// A table with random gradients, and the obvious slow way to grow a tree on it.
class PlainTree {
 public:
  PlainTree(uint64_t seed, size_t rows, size_t column_count) : row_sums_(round_up(rows, 64)) {
    Random random(seed, "plain tree");
    for (size_t i = 0; i < column_count; ++i) {
      columns_.push_back(random_numbers(random, rows, 2 + random.below(i % 2 == 0 ? 4 : 30),
                                        0.1 * random.below(2)));
    }
    for (size_t row = 0; row < rows; ++row) {
      const int64_t gradient = int64_t{random.below(1'000'000)} - 500'000;
      row_sums_[row] =
          static_cast<Sums>(gradient) << 32 | (1 + random.below(300)) << kCountBits | 1;
    }
  }

  std::span<const Column> columns() const { return columns_; }
  const Sums* row_sums() const { return row_sums_.data(); }

  static double worth(Sums sums) {
    return static_cast<double>(gradient_of(sums)) * gradient_of(sums) / hessian_of(sums);
  }

  Sums sum(std::span<const Row> rows) const {
    Sums total = 0;
    for (const Row row : rows) total += row_sums_[row];
    return total;
  }

  double worth_of_best_tree(size_t leaf_count) const {
    std::vector<Leaf> leaves = {searched(all_rows(columns_.front().size()))};
    while (leaves.size() < leaf_count) {
      const auto best = std::ranges::max_element(leaves, {}, &Leaf::gain);
      if (best->gain <= 0) break;
      const Leaf parent = std::move(*best);
      *best = searched(parent.left);
      leaves.push_back(searched(parent.right));
    }
    double total = 0;
    for (const Leaf& leaf : leaves) total += leaf.worth;
    return total;
  }

 private:
  struct Leaf {
    double worth;
    double gain = 0;
    std::vector<Row> left{};
    std::vector<Row> right{};
  };

  void try_split(std::span<const Row> rows, const std::function<bool(Row)>& goes_left,
                 Leaf& leaf) const {
    std::vector<Row> left;
    std::vector<Row> right;
    for (const Row row : rows) (goes_left(row) ? left : right).push_back(row);
    if (std::min(left.size(), right.size()) < kLeastRows) return;
    const double gain = worth(sum(left)) + worth(sum(right)) - leaf.worth;
    if (gain > leaf.gain) leaf = {leaf.worth, gain, left, right};
  }

  Leaf searched(std::span<const Row> rows) const {
    Leaf leaf{worth(sum(rows))};
    for (const Column& column : columns_) {
      const std::span<const double> values = column.values();
      std::set<double> thresholds;
      for (const Row row : rows) thresholds.insert(column.is_missing(row) ? -1 : values[row]);
      for (const double threshold : thresholds) {
        try_split(rows, [&](Row row) { return values[row] <= threshold; }, leaf);
        try_split(rows, [&](Row row) { return values[row] > threshold; }, leaf);
      }
    }
    return leaf;
  }

  std::vector<Column> columns_;
  std::vector<Sums> row_sums_;
};

}  // namespace

TEST(TreeGrower, GrowsTheTreeThatBruteForceGrows) {
  // Between them: lanes shared and not, several blocks, a partly filled last word.
  const std::vector<std::pair<size_t, size_t>> shapes = {{39, 2},  {64, 1},   {130, 3}, {333, 5},
                                                         {640, 6}, {1000, 4}, {150, 70}};
  uint64_t seed = 0;
  for (const auto& [rows, column_count] : shapes) {
    const PlainTree plain(++seed, rows, column_count);
    const std::vector<uint8_t> labels(rows);
    const auto blocks = bin_into_blocks(plain.columns(), all_rows(rows), Labels::binary(labels));
    TreeGrower grower(pointers_to(blocks), {rows, 0}, {.leaves = 9, .least_leaf_rows = kLeastRows});
    const SumScale scale{.count_bits = kCountBits, .largest_hessian = 301 << kCountBits};
    const std::span<const LeafTotals> leaves = grower.grow(plain.row_sums(), scale, 1);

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
      EXPECT_GE(members.size(), kLeastRows);
      EXPECT_EQ(plain.sum(members), leaves[leaf].sums);
      worth += PlainTree::worth(leaves[leaf].sums);
    }
    EXPECT_NEAR(worth, plain.worth_of_best_tree(9), 1e-6 * worth) << rows << " rows";
  }
}

}  // namespace assay
