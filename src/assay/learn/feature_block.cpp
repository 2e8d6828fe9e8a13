#include "assay/learn/feature_block.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>
#include <utility>

#include "assay/learn/row_sets_simd.h"

namespace assay {
namespace {

constexpr size_t kLaneCodes = 256;
// One cache line more, so that like bins of different lanes do not meet in one cache set.
constexpr size_t kLaneSlots = kLaneCodes + 8;
constexpr size_t kPrefetchDistance = 32;
static_assert(kPrefetchDistance < kListSlack);

// The loop that a fit spends most of its time in, at one store a cycle. The lane count is a
// constant so that it unrolls, with each lane's place in the histogram inside the instruction.
template <size_t kLanes>
void add_rows_of_width(const uint8_t* __restrict bins, std::span<const uint32_t> rows,
                       const Sums* __restrict row_sums, Sums* __restrict histogram) {
  const uint32_t* listed = rows.data();
  for (size_t i = 0; i < rows.size(); ++i) {
    // In a narrow block the processor looks far enough ahead by itself.
    if constexpr (kLanes > 3) {
      const size_t ahead = listed[i + kPrefetchDistance];
      __builtin_prefetch(bins + ahead * kLanes);
      __builtin_prefetch(bins + ahead * kLanes + kLanes - 1);
      __builtin_prefetch(row_sums + ahead);
    }
    const uint8_t* row = bins + size_t{listed[i]} * kLanes;
    const Sums sums = row_sums[listed[i]];
#pragma GCC unroll 32
    for (size_t lane = 0; lane < kLanes; ++lane) histogram[lane * kLaneSlots + row[lane]] += sums;
  }
}

constexpr auto kAddRowsByWidth = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array{&add_rows_of_width<kIndex + 1>...};
}(std::make_index_sequence<FeatureBlock::kMostLanes>());

// First fit, largest first. Taking a shared lane apart costs a pass over its slots at each leaf,
// which a small fold does not earn back.
std::vector<std::vector<BinnedColumn>> share_lanes(std::vector<BinnedColumn> columns,
                                                   size_t train_rows) {
  const size_t most_slots = std::min(kLaneCodes, train_rows / 16);
  std::ranges::stable_sort(columns, std::greater(), &BinnedColumn::bin_count);
  std::vector<std::vector<BinnedColumn>> lanes;
  std::vector<size_t> slots;
  for (BinnedColumn& column : columns) {
    const auto has_room = [&](size_t used) { return used * column.bin_count() <= most_slots; };
    const auto lane = static_cast<size_t>(std::ranges::find_if(slots, has_room) - slots.begin());
    if (lane == lanes.size()) {
      lanes.emplace_back();
      slots.push_back(1);
    }
    slots[lane] *= column.bin_count();
    lanes[lane].push_back(std::move(column));
  }
  return lanes;
}

}  // namespace

FeatureBlock::FeatureBlock(std::vector<std::vector<BinnedColumn>> lanes, size_t train_rows)
    : histogram_size_(lanes.size() * kLaneSlots) {
  for (std::vector<BinnedColumn>& columns : lanes) {
    Lane lane{features_.size(), columns.size(), 1};
    for (BinnedColumn& column : columns) {
      lane.slots *= column.bin_count();
      // The lowest digit is left in the lane's own slots; the others are moved out behind them.
      const bool lowest_digit = features_.size() == lane.first_feature;
      const size_t slot = lowest_digit ? lanes_.size() * kLaneSlots : histogram_size_;
      if (!lowest_digit) histogram_size_ += column.bin_count();
      features_.push_back({std::move(column), slot});
    }
    lanes_.push_back(lane);
  }
  histogram_size_ = round_up(histogram_size_, kCutPadding) + kCutPadding;
  place_cuts();
  pack_rows(train_rows);
}

void FeatureBlock::place_cuts() {
  const auto add_run = [&](size_t from, size_t count) {
    runs_.push_back({static_cast<uint32_t>(from), static_cast<uint32_t>(used_cut_count_),
                     static_cast<uint32_t>(count)});
    used_cut_count_ += count;
  };
  for (Feature& feature : features_) {
    if (feature.column.unordered) continue;
    feature.cut = used_cut_count_;
    add_run(feature.slot, feature.column.bin_count() - 1);
    if (feature.column.trains_on_missing) add_run(feature.slot + 1, feature.column.value_bins - 1);
  }
  cut_count_ = ordered_cut_count_ = round_up(used_cut_count_, kCutPadding);
  for (Feature& feature : features_) {
    if (!feature.column.unordered) continue;
    feature.cut = cut_count_;
    cut_count_ += feature.column.bin_count();
  }
  cut_count_ = round_up(cut_count_, kCutPadding) + kCutPadding;
}

void FeatureBlock::pack_rows(size_t train_rows) {
  constexpr size_t kChunk = 1024;
  const size_t width = lanes_.size();
  rows_.resize(train_rows * width);
  for (size_t begin = 0; begin < train_rows; begin += kChunk) {
    const size_t count = std::min(kChunk, train_rows - begin);
    for (size_t lane = 0; lane < width; ++lane) {
      std::array<uint8_t, kChunk> codes{};
      size_t place = 1;
      for (const Feature& feature :
           features().subspan(lanes_[lane].first_feature, lanes_[lane].feature_count)) {
        const uint8_t* bins = &feature.column.bins[begin];
        const size_t first = feature.column.first_bin();
        for (size_t i = 0; i < count; ++i) codes[i] += (bins[i] - first) * place;
        place *= feature.column.bin_count();
      }
      uint8_t* packed = &rows_[begin * width + lane];
      for (size_t i = 0; i < count; ++i) packed[i * width] = codes[i];
    }
  }
}

void FeatureBlock::add_rows(std::span<const uint32_t> rows, const Sums* row_sums,
                            Sums* histogram) const {
  kAddRowsByWidth[lanes_.size() - 1](rows_.data(), rows, row_sums, histogram);
}

// Sums out the highest digit, over and over, until the lowest is left.
void FeatureBlock::unbundle(size_t lane, Sums* histogram) const {
  Sums* joint = histogram + lane * kLaneSlots;
  size_t place = lanes_[lane].slots;
  for (size_t digit = lanes_[lane].feature_count - 1; digit > 0; --digit) {
    const Feature& feature = features_[lanes_[lane].first_feature + digit];
    const size_t bins = feature.column.bin_count();
    place /= bins;
    histogram[feature.slot] = std::accumulate(joint, joint + place, Sums{0});
    for (size_t bin = 1; bin < bins; ++bin) {
      Sums sum = 0;
      for (size_t i = 0; i < place; ++i) {
        const Sums part = joint[bin * place + i];
        sum += part;
        joint[i] += part;
      }
      histogram[feature.slot + bin] = sum;
    }
  }
}

Sums FeatureBlock::write_cuts(Sums* histogram, Sums* cuts) const {
  const Sums total = std::accumulate(histogram, histogram + lanes_.front().slots, Sums{0});
  for (size_t lane = 0; lane < lanes_.size(); ++lane) unbundle(lane, histogram);
  write_running_sums(histogram, runs_, cuts);
  std::fill(cuts + used_cut_count_, cuts + ordered_cut_count_, 0);
  for (const Feature& feature : features_) {
    if (!feature.column.unordered) continue;
    std::copy_n(histogram + feature.slot, feature.column.bin_count(), cuts + feature.cut);
  }
  std::fill_n(histogram, histogram_size_, 0);
  return total;
}

std::vector<const FeatureBlock*> pointers_to(std::span<const FeatureBlock> blocks) {
  std::vector<const FeatureBlock*> pointers(blocks.size());
  std::iota(pointers.begin(), pointers.end(), blocks.data());
  return pointers;
}

std::vector<FeatureBlock> make_blocks(std::vector<BinnedColumn> columns, size_t train_rows) {
  std::erase_if(columns, [](const BinnedColumn& column) { return column.bin_count() < 2; });
  std::vector<std::vector<BinnedColumn>> lanes = share_lanes(std::move(columns), train_rows);
  const size_t count = round_up(lanes.size(), FeatureBlock::kMostLanes) / FeatureBlock::kMostLanes;
  const auto start_of = [&](size_t block) {
    return std::move_iterator(lanes.begin() + static_cast<ptrdiff_t>(block * lanes.size() / count));
  };
  std::vector<FeatureBlock> blocks;
  blocks.reserve(count);
  for (size_t block = 0; block < count; ++block) {
    blocks.emplace_back(std::vector(start_of(block), start_of(block + 1)), train_rows);
  }
  return blocks;
}

}  // namespace assay
