#pragma once

#include <algorithm>
#include <functional>
#include <set>

#include "assay/learn/tree_shape.h"
#include "learn/samples.h"

namespace assay {

// A table with random gradients, and the obvious slow way to grow a tree on it.
class PlainTree {
 public:
  static constexpr int kCountBits = 11;
  static constexpr SumScale kScale{
      .hessian = 150 << kCountBits, .count_bits = kCountBits, .largest_hessian = 301 << kCountBits};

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

  std::vector<FeatureBlock> blocks() const {
    const size_t rows = columns_.front().size();
    return bin_into_blocks(columns_, all_rows(rows), Labels::binary(std::vector<uint8_t>(rows)));
  }

  static double worth(Sums sums, double l2) {
    return static_cast<double>(gradient_of(sums)) * gradient_of(sums) / (hessian_of(sums) + l2);
  }

  Sums sum(std::span<const Row> rows) const {
    Sums total = 0;
    for (const Row row : rows) total += row_sums_[row];
    return total;
  }

  double worth_of_best_tree(const TreeShape& shape) const {
    std::vector<Leaf> leaves = {searched(all_rows(columns_.front().size()), 0, shape)};
    while (leaves.size() < shape.leaves) {
      const auto best = std::ranges::max_element(leaves, {}, &Leaf::gain);
      if (best->gain <= 0) break;
      const Leaf parent = std::move(*best);
      *best = searched(parent.left, parent.depth + 1, shape);
      leaves.push_back(searched(parent.right, parent.depth + 1, shape));
    }
    double total = 0;
    for (const Leaf& leaf : leaves) total += leaf.worth;
    return total;
  }

 private:
  struct Leaf {
    double worth;
    size_t depth;
    double gain = 0;
    std::vector<Row> left{};
    std::vector<Row> right{};
  };

  void try_split(std::span<const Row> rows, const std::function<bool(Row)>& goes_left,
                 const TreeShape& shape, Leaf& leaf) const {
    std::vector<Row> left;
    std::vector<Row> right;
    for (const Row row : rows) (goes_left(row) ? left : right).push_back(row);
    if (std::min(left.size(), right.size()) < shape.least_leaf_rows) return;
    const double l2 = shape.l2 * kScale.hessian;
    const double gain = worth(sum(left), l2) + worth(sum(right), l2) - leaf.worth;
    if (gain > leaf.gain) leaf = {leaf.worth, leaf.depth, gain, left, right};
  }

  Leaf searched(std::span<const Row> rows, size_t depth, const TreeShape& shape) const {
    Leaf leaf{worth(sum(rows), shape.l2 * kScale.hessian), depth};
    if (depth == shape.depth || rows.size() < shape.least_split_rows) return leaf;
    for (const Column& column : columns_) {
      const std::span<const double> values = column.values();
      std::set<double> thresholds;
      for (const Row row : rows) thresholds.insert(column.is_missing(row) ? -1 : values[row]);
      for (const double threshold : thresholds) {
        try_split(rows, [&](Row row) { return values[row] <= threshold; }, shape, leaf);
        try_split(rows, [&](Row row) { return values[row] > threshold; }, shape, leaf);
      }
    }
    return leaf;
  }

  std::vector<Column> columns_;
  std::vector<Sums> row_sums_;
};

}  // namespace assay
