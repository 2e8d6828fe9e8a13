#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assay/base/simd.h"
#include "assay/learn/binning.h"
#include "assay/learn/cuts_simd.h"
#include "assay/learn/sums.h"

namespace assay {

// Some binned columns of one fold, laid out for fitting. It is immutable, so many fits share it:
// a fit takes a list of blocks, and swaps a column by swapping the small block that holds it.
//
// Columns lie together for routing rows, and rows lie together for histograms. A row is one byte
// a lane. Columns with few bins share a lane as the digits of one number, so that one histogram
// update serves them all.
class FeatureBlock {
 public:
  static constexpr size_t kMostLanes = 32;

  struct Feature {
    BinnedColumn column;
    size_t slot = 0;  // Where its bins start in a histogram.
    size_t cut = 0;   // Where its cuts start; for an unordered one, its plain sums by bin.
  };

  // `lanes` holds at most kMostLanes groups of columns, whose bin counts multiply to 256 at most.
  FeatureBlock(std::vector<std::vector<BinnedColumn>> lanes, size_t train_rows);

  std::span<const Feature> features() const { return features_; }
  size_t lane_count() const { return lanes_.size(); }
  size_t histogram_size() const { return histogram_size_; }

  // The cuts of ordered features come first. A feature with k value bins has k - 1; if it trains
  // on missing values, they follow k more that send those left.
  size_t ordered_cut_count() const { return ordered_cut_count_; }
  size_t cut_count() const { return cut_count_; }

  // Adds row_sums[row] to the bins of each listed row. kListSlack valid rows follow the list.
  void add_rows(std::span<const uint32_t> rows, const Sums* row_sums, Sums* histogram) const;

  // Turns a histogram into cuts, leaves it zeroed, and returns the sums of all its rows.
  Sums write_cuts(Sums* histogram, Sums* cuts) const;

 private:
  struct Lane {
    size_t first_feature;
    size_t feature_count;
    size_t slots;
  };

  void place_cuts();
  void pack_rows(size_t train_rows);
  void unbundle(size_t lane, Sums* histogram) const;

  std::vector<Feature> features_;
  std::vector<Lane> lanes_;
  std::vector<CutRun> runs_;
  AlignedVector<uint8_t> rows_;
  size_t histogram_size_ = 0;
  size_t used_cut_count_ = 0;
  size_t ordered_cut_count_ = 0;
  size_t cut_count_ = 0;
};

std::vector<const FeatureBlock*> pointers_to(std::span<const FeatureBlock> blocks);

// Lays columns out in as few blocks as they need, leaving out those that are constant in training.
std::vector<FeatureBlock> make_blocks(std::vector<BinnedColumn> columns, size_t train_rows);

}  // namespace assay
