#include "assay/learn/tree_grower.h"

#include <algorithm>
#include <numeric>

#include "assay/learn/row_sets_simd.h"
#include "assay/learn/shards.h"

namespace assay {
namespace {

constexpr size_t kNoLeaf = ~size_t{0};

void set_first_bits(uint64_t* words, size_t count) {
  std::fill_n(words, count / kWordRows, ~uint64_t{0});
  if (count % kWordRows != 0) words[count / kWordRows] = (uint64_t{1} << count % kWordRows) - 1;
}

}  // namespace

TreeGrower::TreeGrower(std::span<const FeatureBlock* const> blocks, RowLayout layout,
                       TreeShape shape)
    : layout_(layout),
      shape_(shape),
      words_(layout.size() / kWordRows),
      splits_by_block_(blocks.size()),
      leaf_rows_(shape.leaves * words_),
      cuts_(shape.leaves) {
  for (const FeatureBlock* block : blocks) {
    blocks_.push_back({block, histogram_size_, cut_count_});
    lanes_ += block->lane_count();
    histogram_size_ += block->histogram_size();
    cut_count_ += block->cut_count();
  }
}

std::span<const LeafTotals> TreeGrower::grow(const Sums* row_sums, const SumScale& scale,
                                             size_t threads) {
  row_sums_ = row_sums;
  threads_ = threads;
  const SplitSearch split_search(scale, shape_);
  plant_root();
  search(0, kNoLeaf, split_search);
  while (totals_.size() < shape_.leaves) {
    const auto best = std::ranges::max_element(splits_, {}, &TreeSplit::gain);
    if (best->gain <= 0) break;
    const auto parent = static_cast<size_t>(best - splits_.begin());
    const size_t child = totals_.size();
    divide(parent, child);
    if (totals_.size() == shape_.leaves) break;
    if (depths_[child] == shape_.depth) continue;
    if (std::max(totals_[child].rows, totals_[parent].rows) < 2 * shape_.least_leaf_rows) continue;
    // Only the smaller side is counted; the larger inherits the parent's cuts, less those.
    if (totals_[child].rows <= totals_[parent].rows) {
      search(child, parent, split_search);
    } else {
      cuts_[parent].swap(cuts_[child]);
      search(parent, child, split_search);
    }
  }
  return totals_;
}

void TreeGrower::plant_root() {
  set_first_bits(rows_of(0), layout_.train);
  set_first_bits(rows_of(0) + layout_.test_begin() / kWordRows, layout_.test);
  totals_.assign(1, {.rows = layout_.train});
  splits_.assign(1, {});
  depths_.assign(1, 0);
  made_.clear();
}

// The left side becomes `child`, and the right side stays `parent`.
void TreeGrower::divide(size_t parent, size_t child) {
  const TreeSplit split = made_.emplace_back(splits_[parent]);
  const auto move_left = [&](size_t begin, size_t end) {
    return move_rows_left(split.column->bins.data() + begin * kWordRows, split.goes_left,
                          {rows_of(parent) + begin, end - begin}, rows_of(child) + begin);
  };
  const size_t train_words = layout_.test_begin() / kWordRows;
  const size_t test_words = words_ - train_words;
  const Shards shards(threads_, 4 * words_);
  moved_by_shard_.resize(shards.count());
  shards.run(train_words, [&](size_t shard, size_t begin, size_t end) {
    moved_by_shard_[shard] = move_left(begin, end);
    move_left(train_words + begin * test_words / train_words,
              train_words + end * test_words / train_words);
  });
  const size_t moved = std::reduce(moved_by_shard_.begin(), moved_by_shard_.end());
  totals_.push_back({split.left, moved});
  totals_[parent] = {totals_[parent].sums - split.left, totals_[parent].rows - moved};
  splits_[parent] = {};
  splits_.emplace_back();
  depths_.push_back(++depths_[parent]);
}

// Returns how many of the scratch histograms hold a part of the leaf.
size_t TreeGrower::fill_histograms(size_t leaf) {
  // Each further thread brings a histogram that has to be merged.
  const size_t updates = totals_[leaf].rows * lanes_;
  const Shards shards(std::min(threads_, 1 + updates / (4 * histogram_size_)), updates);
  while (scratch_.size() < shards.count()) {
    scratch_.push_back({AlignedVector<Sums>(histogram_size_),
                        std::vector<uint32_t>(2 * kListedWords * kWordRows + kListSlack)});
  }
  shards.run(layout_.test_begin() / kWordRows, [&](size_t shard, size_t begin, size_t end) {
    Scratch& scratch = scratch_[shard];
    while (begin < end) {
      // A sparse leaf is listed further before it is counted, to keep the prefetches flowing.
      size_t count = 0;
      while (begin < end && count < kListedWords * kWordRows / 4) {
        const size_t words = std::min(kListedWords, end - begin);
        count += list_rows({rows_of(leaf) + begin, words}, static_cast<uint32_t>(begin * kWordRows),
                           &scratch.listed[count]);
        begin += words;
      }
      std::fill_n(&scratch.listed[count], kListSlack, 0);
      for (const PlacedBlock& placed : blocks_) {
        placed.block->add_rows({scratch.listed.data(), count}, row_sums_,
                               &scratch.histogram[placed.histogram]);
      }
    }
  });
  return shards.count();
}

void TreeGrower::search(size_t counted, size_t subtracted, const SplitSearch& search) {
  const size_t parts = fill_histograms(counted);
  cuts_[counted].resize(cut_count_);
  const Shards shards(std::min(threads_, blocks_.size()), 2 * cut_count_);
  Sums counted_sums = 0;
  shards.run(blocks_.size(), [&](size_t /*shard*/, size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) {
      const auto [block, histogram_start, cuts_start] = blocks_[index];
      const std::span histogram(&scratch_[0].histogram[histogram_start], block->histogram_size());
      for (size_t part = 1; part < parts; ++part) {
        drain_sums(histogram, &scratch_[part].histogram[histogram_start]);
      }
      Sums* cuts = &cuts_[counted][cuts_start];
      const Sums sums = block->write_cuts(histogram.data(), cuts);
      if (index == 0) counted_sums = sums;
      splits_by_block_[index][0] = search.best_split(*block, cuts, {sums, totals_[counted].rows});
      if (subtracted == kNoLeaf) continue;
      Sums* rest = &cuts_[subtracted][cuts_start];
      subtract_sums({rest, block->cut_count()}, cuts);
      splits_by_block_[index][1] = search.best_split(*block, rest, totals_[subtracted]);
    }
  });
  totals_[counted].sums = counted_sums;

  const auto best_of = [&](size_t side) {
    const auto gain_of = [&](const std::array<TreeSplit, 2>& splits) { return splits[side].gain; };
    return (*std::ranges::max_element(splits_by_block_, {}, gain_of))[side];
  };
  splits_[counted] = best_of(0);
  if (subtracted != kNoLeaf) splits_[subtracted] = best_of(1);
}

Sums TreeGrower::sum_over(size_t leaf, const Sums* row_sums) {
  const size_t train_words = layout_.test_begin() / kWordRows;
  uint32_t* listed = scratch_.front().listed.data();
  Sums total = 0;
  for (size_t begin = 0; begin < train_words; begin += kListedWords) {
    const size_t count =
        list_rows({rows_of(leaf) + begin, std::min(kListedWords, train_words - begin)},
                  static_cast<uint32_t>(begin * kWordRows), listed);
    for (const uint32_t row : std::span(listed, count)) total += row_sums[row];
  }
  return total;
}

void TreeGrower::add_values(std::span<const float> values, std::span<float> margins,
                            size_t threads) const {
  Shards(threads, margins.size()).run(words_, [&](size_t /*shard*/, size_t begin, size_t end) {
    add_leaf_values(leaf_rows_.data() + begin, words_, values,
                    margins.subspan(begin * kWordRows, (end - begin) * kWordRows));
  });
}

}  // namespace assay
