#include "assay/learn/list_grower.h"

#include <algorithm>

namespace assay {
namespace {

Row row_of(Row row) { return row; }
Row row_of(const ListedRow& listed) { return listed.row; }

// Keeps the order of each side, so that columns are read forwards. No branch depends on a row.
template <class Item, class GoesLeft>
size_t partition_by(std::span<Item> items, Item* spare, const uint8_t* bins, GoesLeft goes_left) {
  size_t left = 0;
  size_t right = 0;
  for (const Item item : items) {
    const auto step = static_cast<size_t>(goes_left(bins[row_of(item)]));
    items[left] = item;
    spare[right] = item;
    left += step;
    right += 1 - step;
  }
  std::copy_n(spare, right, items.data() + left);
  return left;
}

// Moves the items that go left to the front, and returns how many they are.
template <class Item>
size_t partition_rows(std::span<Item> items, std::vector<Item>& spare, const TreeSplit& split) {
  const uint8_t* bins = split.column->bins.data();
  const BinSet& set = split.goes_left;
  if (set.unordered) {
    return partition_by(items, spare.data(), bins, [&set](uint32_t bin) {
      return (set.members[bin / 8] >> bin % 8 & 1) != 0;
    });
  }
  const uint32_t first = set.first;
  const uint32_t width = set.last - first;
  return partition_by(items, spare.data(), bins,
                      [=](uint32_t bin) { return bin - first <= width; });
}

Sums total_of(std::span<const ListedRow> rows) {
  Sums total = 0;
  for (const ListedRow& listed : rows) total += listed.sums;
  return total;
}

// The keys break ties, which heaps of different libraries would break differently.
constexpr auto kByGain = [](const auto& one, const auto& other) {
  return std::pair(one.split.gain, one.key) < std::pair(other.split.gain, other.key);
};

}  // namespace

bool ListGrower::may_split(const Node& node, const Tree& tree) const {
  // A branch that predicts nothing matters only where it competes for a limited number of leaves.
  if (node.asked.empty() && !grows_best_first()) return false;
  if (node.depth >= shape_.depth) return false;
  if (node.rows.size() < std::max(shape_.least_split_rows, 2 * shape_.least_leaf_rows))
    return false;
  return !tree.stops_when_pure || std::ranges::adjacent_find(node.rows, std::not_equal_to(),
                                                             &ListedRow::label) != node.rows.end();
}

void ListGrower::add_node(Node node, const Tree& tree, const SplitSearch& search) {
  if (may_split(node, tree)) {
    Random random(node.key, "");
    if (tree.regrade) {
      tree.regrade(node.rows, random);
      node.total = total_of(node.rows);
    }
    node.split = node_search_.best_split(node.rows, node.total, search, random);
  }
  if (node.split.gain > rounding_gain(node.total)) {
    open_.push_back(node);
    if (grows_best_first()) std::ranges::push_heap(open_, kByGain);
  } else if (!node.asked.empty()) {
    tree.take_leaf(node.rows, node.asked);
  }
}

void ListGrower::grow(const Tree& tree) {
  spare_rows_.resize(std::max(spare_rows_.size(), tree.rows.size()));
  spare_asked_.resize(std::max(spare_asked_.size(), tree.asked.size()));
  const SplitSearch search(tree.scale, shape_);
  add_node({tree.rows, tree.asked, total_of(tree.rows), 0, tree.key}, tree, search);
  for (size_t leaves = 1; !open_.empty() && leaves < shape_.leaves; ++leaves) {
    if (grows_best_first()) std::ranges::pop_heap(open_, kByGain);
    const Node node = open_.back();
    open_.pop_back();
    const size_t rows = partition_rows(node.rows, spare_rows_, node.split);
    const size_t asked = partition_rows(node.asked, spare_asked_, node.split);
    add_node({node.rows.subspan(rows), node.asked.subspan(asked), node.total - node.split.left,
              node.depth + 1, mix_bits(node.key + 1)},
             tree, search);
    add_node({node.rows.first(rows), node.asked.first(asked), node.split.left, node.depth + 1,
              mix_bits(node.key + 2)},
             tree, search);
  }
  for (const Node& node : open_) {
    if (!node.asked.empty()) tree.take_leaf(node.rows, node.asked);
  }
  open_.clear();
}

}  // namespace assay
