#include "assay/learn/split_search.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace assay {
namespace {

constexpr float kLeastSideHessian = 1e-3F;
// Fisher (1958): the best two-way grouping of categories is a cut of their order by mean. The mean
// is shrunk by this much hessian, and categories with fewer rows than this are not placed.
constexpr float kCategorySmoothing = 10;
constexpr float kFewestCategoryRows = 10;
// Sorting lets pure noise gain about 0.6 a category, so columns with many would crowd out honest
// ones. Charging all of that back starves columns with a few weak categories.
constexpr float kChanceGain = 0.25F;

int32_t saturate(double value) {
  return static_cast<int32_t>(std::min<double>(value, std::numeric_limits<int32_t>::max()));
}

// Orders as `value` does, to 15 bits, and then by `bin`, which it carries in its low byte.
int32_t category_key(float value, size_t bin) {
  const auto bits = std::bit_cast<int32_t>(value);
  return ((bits < 0 ? bits ^ 0x7FFFFFFF : bits) & ~0xFF) | static_cast<int32_t>(bin);
}

}  // namespace

SplitSearch::SplitSearch(const SumScale& scale, const TreeShape& shape)
    : scale_(scale),
      limits_{.least_hessian = saturate(1.0 + kLeastSideHessian * scale.hessian),
              .least_rows = static_cast<int32_t>(shape.least_leaf_rows),
              .count_mask = (1 << scale.count_bits) - 1,
              .hessian_of_too_few =
                  saturate(static_cast<double>(shape.least_leaf_rows - 1) * scale.largest_hessian),
              .l2 = static_cast<float>(shape.l2 * scale.hessian)} {}

TreeSplit SplitSearch::best_split(const FeatureBlock& block, const Sums* cuts,
                                  const LeafTotals& leaf) const {
  if (leaf.rows < 2 * static_cast<size_t>(limits_.least_rows)) return {};
  TreeSplit best = split_ordered(block, cuts, leaf.sums);
  for (const FeatureBlock::Feature& feature : block.features()) {
    if (!feature.column.unordered) continue;
    const TreeSplit split = split_categories(feature.column, cuts + feature.cut, leaf);
    if (split.gain > best.gain) best = split;
  }
  return best.gain > rounding_gain(leaf.sums) ? best : TreeSplit{};
}

TreeSplit SplitSearch::split_ordered(const FeatureBlock& block, const Sums* cuts,
                                     Sums total) const {
  const BestCut cut = find_best_cut({cuts, block.ordered_cut_count()}, total, limits_);
  if (cut.gain <= 0) return {};
  TreeSplit split{
      .gain = cut.gain, .column = &block.features().front().column, .left = cuts[cut.index]};
  size_t place = 0;
  for (const FeatureBlock::Feature& feature : block.features()) {
    if (feature.column.unordered || feature.cut > cut.index) continue;
    split.column = &feature.column;
    place = cut.index - feature.cut;
  }
  const size_t value_bins = split.column->value_bins;
  bool missing_left = split.column->trains_on_missing && place < value_bins;
  if (split.column->trains_on_missing) {
    split.goes_left.last = static_cast<uint8_t>(missing_left ? place : place - value_bins + 1);
  } else {
    missing_left = is_heavier_side(split.left, total);
    split.goes_left.last = static_cast<uint8_t>(place + 1);
  }
  split.goes_left.first = missing_left ? kMissingBin : kMissingBin + 1;
  return split;
}

TreeSplit SplitSearch::split_categories(const BinnedColumn& column, const Sums* bins,
                                        const LeafTotals& leaf) const {
  constexpr size_t kRoom = kMaxValueBins + 1 + kCutPadding;
  const float least_hessian = kFewestCategoryRows * static_cast<float>(hessian_of(leaf.sums)) /
                              static_cast<float>(leaf.rows);
  const float smoothing = kCategorySmoothing * scale_.hessian;
  std::array<int32_t, kRoom> keys;
  size_t count = 0;
  for (size_t bin = 0; bin < column.bin_count(); ++bin) {
    const auto hessian = static_cast<float>(hessian_of(bins[bin]));
    const float mean = static_cast<float>(gradient_of(bins[bin])) / (hessian + smoothing);
    keys[count] = category_key(mean, bin);
    count += hessian >= least_hessian ? 1 : 0;
  }
  if (count < 2) return {};
  std::fill_n(&keys[count], kCutPadding, 0);
  std::array<int32_t, kRoom> ranks;
  rank_keys({keys.data(), count}, ranks.data());
  std::array<uint8_t, kRoom> order;
  for (size_t i = 0; i < count; ++i) order[ranks[i]] = static_cast<uint8_t>(keys[i]);

  // Up to half of the categories go left, taken from either end. All others go right, with the
  // unplaced and the unseen.
  const size_t half = (count + 1) / 2;
  std::array<Sums, kRoom> cuts;
  Sums from_low = 0;
  Sums from_high = 0;
  for (size_t i = 0; i < half; ++i) {
    cuts[i] = from_low += bins[order[i]];
    cuts[half + i] = from_high += bins[order[count - 1 - i]];
  }
  std::fill_n(&cuts[2 * half], kCutPadding, 0);
  const BestCut cut =
      find_best_cut({cuts.data(), round_up(2 * half, kCutPadding)}, leaf.sums, limits_);

  const float categories = static_cast<float>(count) * column.categories_per_bin;
  const float chance =
      kChanceGain * (categories - 2) * scale_.gradient * (scale_.gradient / scale_.hessian);
  if (cut.gain <= chance) return {};
  TreeSplit split{cut.gain - chance, &column, {.unordered = true}, cuts[cut.index]};
  for (size_t i = 0; i <= cut.index % half; ++i) {
    const size_t bin = column.first_bin() + order[cut.index < half ? i : count - 1 - i];
    split.goes_left.members[bin / 8] |= static_cast<uint8_t>(1 << bin % 8);
  }
  return split;
}

}  // namespace assay
