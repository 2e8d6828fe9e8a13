#include "assay/learn/node_search.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "assay/learn/random_cut_simd.h"

namespace assay {

NodeSearch::NodeSearch(std::span<const FeatureBlock* const> blocks, size_t columns_tried,
                       CutChoice choice)
    : columns_tried_(columns_tried), choice_(choice) {
  for (const FeatureBlock* block : blocks) {
    for (const FeatureBlock::Feature& feature : block->features()) {
      columns_.push_back(&feature.column);
    }
  }
  swaps_.resize(columns_.size());
}

template <size_t kColumns, bool kMarksBins>
void NodeSearch::count(Group group, std::span<const ListedRow> rows) {
  std::array<const uint8_t*, kColumns> bins{};
  for (size_t i = 0; i < kColumns; ++i) bins[i] = group[i]->bins.data();
  for (const ListedRow listed : rows) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kColumns; ++i) {
      const size_t bin = bins[i][listed.row];
      tallies_[i].sums[bin] += listed.sums;
      if constexpr (kMarksBins) tallies_[i].occupied[bin / 64] |= uint64_t{1} << bin % 64;
    }
  }
}

template <size_t kColumns>
void NodeSearch::gather(Group group, std::span<const ListedRow> rows) {
  std::array<const uint8_t*, kColumns> bins{};
  std::array<uint8_t*, kColumns> gathered{};
  for (size_t i = 0; i < kColumns; ++i) {
    bins[i] = group[i]->bins.data();
    gathered[i] = gathered_[i].data();
    std::fill_n(gathered[i] + rows.size(), kGatherPadding, bins[i][rows.front().row]);
  }
  for (size_t place = 0; place < rows.size(); ++place) {
    const Row row = rows[place].row;
#pragma GCC unroll 4
    for (size_t i = 0; i < kColumns; ++i) gathered[i][place] = bins[i][row];
  }
}

template <size_t kColumns>
void NodeSearch::read_columns(Group group, std::span<const ListedRow> rows) {
  if constexpr (kColumns > 1) {
    if (group.size() < kColumns) {
      read_columns<kColumns - 1>(group, rows);
      return;
    }
  }
  if (choice_ == CutChoice::kRandom) {
    gather<kColumns>(group, rows);
  } else if (rows.size() < kRowsWorthASweep) {
    count<kColumns, true>(group, rows);
  } else {
    count<kColumns, false>(group, rows);
  }
}

void NodeSearch::gather_sums(std::span<const ListedRow> rows) {
  if (const size_t room = rows.size() + kGatherPadding; gradients_.size() < room) {
    gradients_.resize(room);
    hessians_.resize(room);
    for (std::vector<uint8_t>& bins : gathered_) bins.resize(room);
  }
  for (size_t place = 0; place < rows.size(); ++place) {
    gradients_[place] = gradient_of(rows[place].sums);
    hessians_[place] = hessian_of(rows[place].sums);
  }
  std::fill_n(&gradients_[rows.size()], kGatherPadding, 0);
  std::fill_n(&hessians_[rows.size()], kGatherPadding, 0);
}

// Leaves the tally zeroed.
void NodeSearch::add_all_cuts(size_t member, const BinnedColumn& column, bool marked) {
  Tally& tally = tallies_[member];
  const Sums missing = std::exchange(tally.sums[kMissingBin], 0);
  std::array<uint8_t, kBins + 1> used;
  size_t count = 0;
  if (marked) {
    tally.occupied[0] &= ~uint64_t{1};
    for (size_t word = 0; word <= column.value_bins / 64; ++word) {
      for (uint64_t bits = std::exchange(tally.occupied[word], 0); bits != 0; bits &= bits - 1) {
        used[count++] = static_cast<uint8_t>(word * 64 + std::countr_zero(bits));
      }
    }
  } else {
    for (size_t bin = 1; bin <= column.value_bins; ++bin) {
      used[count] = static_cast<uint8_t>(bin);
      count += tally.sums[bin] != 0 ? 1 : 0;
    }
  }
  if (count == 0) return;
  used[count] = kMaxValueBins;

  // The last of these cuts parts the missing values from all others.
  const auto side = missing != 0 ? CutPlace::Missing::kRight : CutPlace::Missing::kUnseen;
  Sums* cuts = &cuts_[cut_count_];
  CutPlace* places = &places_[cut_count_];
  Sums left = 0;
  for (size_t i = 0; i < count; ++i) {
    cuts[i] = left += std::exchange(tally.sums[used[i]], 0);
    places[i] = {static_cast<uint8_t>(member), used[i], used[i + 1], side};
  }
  cut_count_ += missing != 0 ? 2 * count - 1 : count - 1;
  if (missing == 0) return;
  places[count - 1].last = kMaxValueBins;
  for (size_t i = 0; i + 1 < count; ++i) {
    cuts[count + i] = cuts[i] + missing;
    places[count + i] = places[i];
    places[count + i].missing = CutPlace::Missing::kLeft;
  }
}

void NodeSearch::add_random_cut(size_t member, size_t rows, Random& random) {
  const std::span<const uint8_t> bins(gathered_[member].data(), rows);
  const auto [lowest, highest, has_missing] = range_of_bins(bins);
  if (highest == kMissingBin) return;
  // One more cut parts the missing values from all others.
  const uint32_t choices = highest - lowest + (has_missing ? 1 : 0);
  if (choices == 0) return;

  const uint32_t last = lowest + random.below(choices);
  auto side = CutPlace::Missing::kUnseen;
  if (has_missing) {
    side = last < highest && random.below(2) == 0 ? CutPlace::Missing::kLeft
                                                  : CutPlace::Missing::kRight;
  }
  const uint8_t first = side == CutPlace::Missing::kLeft ? kMissingBin : kMissingBin + 1;
  const auto end = static_cast<uint8_t>(last < highest ? last : kMaxValueBins);
  cuts_[cut_count_] = sum_of_bins(bins, gradients_.data(), hessians_.data(), first, end);
  places_[cut_count_++] = {static_cast<uint8_t>(member), end, end, side};
}

TreeSplit NodeSearch::search_group(Group group, std::span<const ListedRow> rows, Sums total,
                                   const SplitSearch& search, Random& random) {
  read_columns<kGroup>(group, rows);
  TreeSplit best;
  cut_count_ = 0;
  for (size_t member = 0; member < group.size(); ++member) {
    const BinnedColumn& column = *group[member];
    if (choice_ == CutChoice::kRandom) {
      add_random_cut(member, rows.size(), random);
      continue;
    }
    if (choice_ == CutChoice::kBestOrGrouped && column.unordered) {
      const TreeSplit split = search.split_categories(
          column, &tallies_[member].sums[column.first_bin()], {total, rows.size()});
      if (split.gain > best.gain) best = split;
    }
    add_all_cuts(member, column, rows.size() < kRowsWorthASweep);
  }
  const BestCut cut = search.best_cut_of({cuts_.data(), cut_count_}, total);
  if (cut.gain <= best.gain) return best;

  const CutPlace place = places_[cut.index];
  const Sums left = cuts_[cut.index];
  const bool missing_left = place.missing == CutPlace::Missing::kUnseen
                                ? is_heavier_side(left, total)
                                : place.missing == CutPlace::Missing::kLeft;
  const int halfway = std::max<int>(place.last, (place.last + place.next - 1) / 2);
  return {cut.gain,
          group[place.column],
          {.first = static_cast<uint8_t>(missing_left ? kMissingBin : kMissingBin + 1),
           .last = static_cast<uint8_t>(halfway)},
          left};
}

TreeSplit NodeSearch::best_split(std::span<const ListedRow> rows, Sums total,
                                 const SplitSearch& search, Random& random) {
  if (choice_ == CutChoice::kRandom) gather_sums(rows);
  const size_t all = columns_.size();
  const size_t wanted = std::min(columns_tried_, all);
  TreeSplit best;
  size_t drawn = 0;
  // While every column drawn is constant in the node, the draw goes on.
  for (bool any_cut = false; drawn < wanted || (!any_cut && drawn < all);) {
    const size_t begin = drawn;
    const size_t end = drawn < wanted ? std::min(drawn + kGroup, wanted) : drawn + 1;
    for (; drawn < end; ++drawn) {
      swaps_[drawn] =
          static_cast<uint32_t>(drawn) + random.below(static_cast<uint32_t>(all - drawn));
      std::swap(columns_[drawn], columns_[swaps_[drawn]]);
    }
    const TreeSplit split =
        search_group({&columns_[begin], end - begin}, rows, total, search, random);
    if (split.gain > best.gain) best = split;
    any_cut |= cut_count_ > 0;
  }
  while (drawn-- > 0) std::swap(columns_[drawn], columns_[swaps_[drawn]]);
  return best;
}

}  // namespace assay
