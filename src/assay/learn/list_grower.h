#pragma once

#include <functional>
#include <span>
#include <vector>

#include "assay/learn/node_search.h"
#include "assay/learn/tree_shape.h"

namespace assay {

// Grows trees of any shape. A node is a list of rows, so it costs in proportion to its size, where
// one of TreeGrower costs a pass over the fold.
class ListGrower {
 public:
  struct Tree {
    std::span<ListedRow> rows{};  // Those that it learns from. Reordered.
    std::span<Row> asked;         // Those that it predicts. Reordered.
    SumScale scale{};
    uint64_t key;  // Of its random draws.
    // Gets each leaf that has asked rows.
    std::function<void(std::span<const ListedRow>, std::span<const Row>)> take_leaf;
    // If set, it rewrites the gradients of a node's rows before the node is searched.
    std::function<void(std::span<ListedRow>, Random&)> regrade{};
    // Whether rows of one label have nothing left to learn.
    bool stops_when_pure = false;
  };

  ListGrower(std::span<const FeatureBlock* const> blocks, TreeShape shape, CutChoice choice)
      : shape_(shape), node_search_(blocks, shape.columns, choice) {}

  void grow(const Tree& tree);

 private:
  struct Node {
    std::span<ListedRow> rows;
    std::span<Row> asked;
    Sums total;
    size_t depth;
    uint64_t key;  // Follows from its path, so that no node depends on which others are grown.
    TreeSplit split{};
  };

  void add_node(Node node, const Tree& tree, const SplitSearch& search);
  bool may_split(const Node& node, const Tree& tree) const;
  bool grows_best_first() const { return shape_.leaves != kUnlimited; }

  TreeShape shape_;
  NodeSearch node_search_;
  std::vector<Node> open_;  // A heap if it grows best first, else a stack.
  std::vector<ListedRow> spare_rows_;
  std::vector<Row> spare_asked_;
};

}  // namespace assay
