#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "assay/contract/config.h"
#include "assay/contract/dataset.h"
#include "assay/finding/audit.h"
#include "assay/leakage/target_labels.h"
#include "assay/stats/folds.h"

namespace assay {

// Which rows train and which are tested, for every score of an audit.
class FoldPlan {
 public:
  static constexpr uint8_t kNoBlock = 255;

  FoldPlan(const Dataset& data, const SplitPolicy& policy, uint64_t seed);

  // Why the data cannot be measured; empty if it can.
  const std::string& shortfall() const { return shortfall_; }
  // Whether there are rows enough for the folds across time, whatever the shortfall.
  bool can_mix_periods() const;

  FoldScheme scheme() const { return scheme_; }
  bool is_forward() const { return !edges_.empty(); }
  const TargetLabels& target() const { return target_; }
  const Labels& labels() const { return target_.labels; }

  // The folds that the report lists, and the one that tests a row. Forward, the rows of the first
  // block and those with no time have none.
  std::span<const FoldResult> listed_folds() const { return listed_; }
  std::optional<size_t> listed_fold_of(Row row) const;
  size_t rows_without_time() const;

  // Empty for a window that the data does not have.
  std::vector<Fold> folds(Window window) const;
  std::string span_of(Window window) const;

  // The pooled folds, had entities not been kept apart.
  std::vector<Fold> plain_forward_folds() const;
  // The pooled folds, had no label been purged.
  std::vector<Fold> unpurged_folds() const;
  std::vector<Fold> shuffled_folds() const;
  // Empty with fewer than two entities.
  std::vector<Fold> grouped_folds() const;

 private:
  struct Blocks {
    size_t begin;
    size_t end;
  };

  void plan_forward(const Periods& periods);
  std::vector<size_t> cut_with_room_to_purge(std::vector<ClassCounts> counts) const;
  void plan_random();
  void count_listed_rows();
  bool is_known_by(Row row, size_t period) const;
  ClassCounts count_all_rows() const;
  std::string describe(ClassCounts counts) const;
  std::string describe_minimums() const;
  // A handful cannot be kept apart and still leave something to learn from.
  bool has_many_entities() const;
  Blocks blocks_of(Window window) const;
  std::vector<Fold> forward_folds(Blocks blocks, bool entities_apart, bool purged = true) const;
  std::vector<uint8_t> deal_rows(size_t parts, bool by_entity,
                                 std::optional<size_t> only_block = {}) const;

  const Dataset* data_;
  SplitPolicy policy_;
  uint64_t seed_;
  TargetLabels target_;
  std::string shortfall_;
  FoldScheme scheme_ = FoldScheme::kStratified;
  std::vector<size_t> edges_;      // Of the blocks, in periods.
  size_t pooled_end_ = 0;          // The first block that is not pooled.
  std::vector<uint8_t> block_of_;  // Each row's block in time or, with no time, its part.
  std::vector<FoldResult> listed_;
};

}  // namespace assay
