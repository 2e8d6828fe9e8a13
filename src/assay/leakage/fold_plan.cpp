#include "assay/leakage/fold_plan.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/stats/bootstrap.h"

namespace assay {
namespace {

// Two rows of one entity differ in label at most this often, relative to any two rows: an
// intraclass correlation of 0.8.
constexpr double kNearlyConstant = 0.2;
// Repeats of an entity must be at least this share of the rows to move a score.
constexpr double kMaterialRepeats = 0.05;
// Each part costs a fit a fold and takes its entities from that fit. Large tables can spare more.
constexpr size_t kRowsOfALargeTable = 50'000;
constexpr size_t kPartsInsideLatest = 3;

// One fold a part, leaving out those that would have nothing to train on or to test.
std::vector<Fold> folds_of_parts(std::span<const uint8_t> part_of, size_t parts) {
  std::vector<Fold> folds;
  for (size_t part = 0; part < parts; ++part) {
    Fold fold = select_fold(
        part_of.size(),
        [&](Row row) { return part_of[row] != part && part_of[row] != FoldPlan::kNoBlock; },
        [&](Row row) { return part_of[row] == part; });
    if (!fold.train().empty() && !fold.test().empty()) folds.push_back(std::move(fold));
  }
  return folds;
}

ClassCounts count_classes(std::span<const uint8_t> labels) {
  const auto positives = static_cast<size_t>(std::ranges::count(labels, 1));
  return {labels.size() - positives, positives};
}

std::string describe_counts(ClassCounts counts) {
  return fmt::format("{} ({} positive, {} negative)", count_of(counts.rows(), "row"),
                     with_commas(counts.positives), with_commas(counts.negatives));
}

std::string describe_minimums(const FoldMinimums& minimums) {
  return fmt::format("{}, {} of them positive and {} negative", count_of(minimums.rows, "row"),
                     with_commas(minimums.positives), with_commas(minimums.negatives));
}

}  // namespace

bool is_nearly_constant_within(const Entities& entities, std::span<const uint8_t> labels) {
  std::vector<ClassCounts> counts(entities.count);
  for (size_t row = 0; row < labels.size(); ++row) counts[entities.ids[row]].add(labels[row]);
  const auto squared_spread = [](ClassCounts group) {
    return static_cast<double>(group.positives * group.negatives) /
           static_cast<double>(group.rows());
  };
  double within = 0;
  double repeats = 0;
  ClassCounts repeated;
  for (const ClassCounts& entity : counts) {
    if (entity.rows() < 2) continue;
    within += squared_spread(entity);
    repeats += static_cast<double>(entity.rows() - 1);
    repeated = {repeated.negatives + entity.negatives, repeated.positives + entity.positives};
  }
  if (repeats < kMaterialRepeats * static_cast<double>(labels.size())) return false;
  const double overall = squared_spread(repeated) / static_cast<double>(repeated.rows() - 1);
  return within / repeats < kNearlyConstant * overall;
}

FoldPlan::FoldPlan(const Dataset& data, const SplitPolicy& policy, uint64_t seed)
    : data_(&data),
      policy_(policy),
      seed_(seed),
      labels_(data.target.classes.begin(), data.target.classes.end()) {
  if (data.periods) {
    plan_forward(*data.periods);
  } else {
    plan_random();
  }
  if (!shortfall_.empty()) return;
  for (Row row = 0; row < labels_.size(); ++row) {
    const auto fold = listed_fold_of(row);
    if (!fold) continue;
    ++listed_[*fold].test_rows;
    listed_[*fold].test_positives += labels_[row];
  }
  size_t earlier = is_forward() ? static_cast<size_t>(std::ranges::count(block_of_, 0)) : 0;
  for (FoldResult& fold : listed_) {
    fold.train_rows = is_forward() ? earlier : labels_.size() - fold.test_rows;
    earlier += fold.test_rows;
  }
}

void FoldPlan::plan_forward(const Periods& periods) {
  const std::span<const int32_t> period_of = periods.order.codes;
  std::vector<ClassCounts> counts(periods.order.count());
  ClassCounts timed;
  for (size_t row = 0; row < labels_.size(); ++row) {
    if (period_of[row] == Column::kMissingCode) continue;
    counts[period_of[row]].add(labels_[row]);
    timed.add(labels_[row]);
  }
  edges_ = cut_periods(counts, policy_.splits, policy_.fewest_folds, policy_.minimums);
  if (edges_.size() < policy_.fewest_folds + 2) {
    shortfall_ = fmt::format("{} in {} make {} of the {} needed; each block of time must have {}",
                             describe_counts(timed), count_of(counts.size(), "period"),
                             std::max<size_t>(edges_.size(), 2) - 2,
                             count_of(policy_.fewest_folds, "forward fold"),
                             describe_minimums(policy_.minimums));
    return;
  }
  pooled_end_ = 1;
  for (size_t block = 1; block + 1 < edges_.size(); ++block) {
    const bool pooled = edges_[block + 1] + policy_.lookahead <= counts.size();
    if (pooled) pooled_end_ = block + 1;
    listed_.push_back({.first_period = periods.label(edges_[block]),
                       .last_period = periods.label(edges_[block + 1] - 1),
                       .pooled = pooled});
  }
  if (pooled_end_ == 1) {
    shortfall_ = fmt::format("no fold ends before the last {} of {} (leak_lookahead)",
                             with_commas(policy_.lookahead), count_of(counts.size(), "period"));
    return;
  }
  block_of_.resize(labels_.size());
  std::ranges::transform(period_of, block_of_.begin(), [&](int32_t period) {
    if (period == Column::kMissingCode) return kNoBlock;
    const auto after = std::ranges::upper_bound(edges_, static_cast<size_t>(period));
    return static_cast<uint8_t>(after - edges_.begin() - 1);
  });
  const bool apart = data_->entities && is_nearly_constant_within(*data_->entities, labels_);
  scheme_ = apart ? FoldScheme::kForwardEntitiesApart : FoldScheme::kForward;
}

void FoldPlan::plan_random() {
  const ClassCounts counts = count_classes(labels_);
  if (!policy_.minimums.met_by(counts)) {
    shortfall_ = fmt::format("there are {}, and a score needs {}", describe_counts(counts),
                             describe_minimums(policy_.minimums));
    return;
  }
  const size_t groups = data_->entities ? data_->entities->count : labels_.size();
  const size_t fewest = std::max<size_t>(policy_.fewest_folds, 2);
  if (groups < fewest) {
    shortfall_ = fmt::format("{} cannot fill {} folds that keep entities apart",
                             count_of(groups, "entity", "entities"), fewest);
    return;
  }
  scheme_ = data_->entities ? FoldScheme::kGrouped : FoldScheme::kStratified;
  block_of_ = deal_rows(policy_.splits, true);
  listed_.resize(size_t{std::ranges::max(block_of_)} + 1);
}

// Each row's part; kNoBlock outside `only_block`.
std::vector<uint8_t> FoldPlan::deal_rows(size_t parts, bool by_entity,
                                         std::optional<size_t> only_block) const {
  const Entities* entities = by_entity && data_->entities ? &*data_->entities : nullptr;
  const auto group_of = [&](Row row) { return entities ? entities->ids[row] : row; };
  const auto is_dealt = [&](Row row) { return !only_block || block_of_[row] == *only_block; };
  std::vector<ClassCounts> groups(entities ? entities->count : labels_.size());
  for (Row row = 0; row < labels_.size(); ++row) {
    if (is_dealt(row)) groups[group_of(row)].add(labels_[row]);
  }
  const std::vector<uint32_t> part_of_group = deal_groups(groups, parts, seed_);
  std::vector<uint8_t> part_of(labels_.size(), kNoBlock);
  for (Row row = 0; row < labels_.size(); ++row) {
    if (is_dealt(row)) part_of[row] = static_cast<uint8_t>(part_of_group[group_of(row)]);
  }
  return part_of;
}

std::optional<size_t> FoldPlan::listed_fold_of(Row row) const {
  if (!is_forward()) return block_of_[row];
  if (block_of_[row] == 0 || block_of_[row] == kNoBlock) return std::nullopt;
  return block_of_[row] - 1;
}

size_t FoldPlan::rows_without_time() const {
  return static_cast<size_t>(std::ranges::count(block_of_, kNoBlock));
}

bool FoldPlan::has_many_entities() const {
  return data_->entities && data_->entities->count >= kFewestBootstrapUnits;
}

FoldPlan::Blocks FoldPlan::blocks_of(Window window) const {
  const size_t blocks = edges_.size() - 1;
  if (window == Window::kPooled) return {1, pooled_end_};
  return {window == Window::kLatest ? std::min(pooled_end_, blocks - 1) : blocks - 1, blocks};
}

std::string FoldPlan::span_of(Window window) const {
  if (!is_forward() || window == Window::kAcrossTime) return {};
  const Blocks blocks = blocks_of(window);
  const std::string& first = listed_[blocks.begin - 1].first_period;
  const std::string& last = listed_[blocks.end - 2].last_period;
  return first == last ? first : fmt::format("{} to {}", first, last);
}

std::vector<Fold> FoldPlan::forward_folds(Blocks blocks, bool entities_apart) const {
  const size_t apart_parts = labels_.size() > kRowsOfALargeTable ? 3 : 5;
  const size_t parts = entities_apart ? apart_parts : 1;
  const std::vector<uint8_t> part_of =
      entities_apart ? deal_rows(parts, true) : std::vector<uint8_t>(labels_.size());
  std::vector<Fold> folds;
  for (size_t block = blocks.begin; block < blocks.end; ++block) {
    for (size_t part = 0; part < parts; ++part) {
      Fold fold = select_fold(
          labels_.size(),
          [&](Row row) { return block_of_[row] < block && (parts == 1 || part_of[row] != part); },
          [&](Row row) { return block_of_[row] == block && part_of[row] == part; });
      if (!fold.test().empty()) folds.push_back(std::move(fold));
    }
  }
  return folds;
}

std::vector<Fold> FoldPlan::folds(Window window) const {
  if (!is_forward()) {
    return window == Window::kPooled ? folds_of_parts(block_of_, listed_.size())
                                     : std::vector<Fold>();
  }
  if (window == Window::kAcrossTime) {
    const size_t parts = labels_.size() > kRowsOfALargeTable ? 2 : 3;
    return folds_of_parts(deal_rows(parts, has_many_entities()), parts);
  }
  if (window == Window::kInsideLatest) {
    return folds_of_parts(
        deal_rows(kPartsInsideLatest, has_many_entities(), blocks_of(window).begin),
        kPartsInsideLatest);
  }
  return forward_folds(blocks_of(window), scheme_ == FoldScheme::kForwardEntitiesApart);
}

std::vector<Fold> FoldPlan::plain_forward_folds() const {
  return forward_folds(blocks_of(Window::kPooled), false);
}

std::vector<Fold> FoldPlan::shuffled_folds() const {
  return folds_of_parts(deal_rows(policy_.splits, false), policy_.splits);
}

std::vector<Fold> FoldPlan::grouped_folds() const {
  return folds_of_parts(deal_rows(policy_.splits, true), policy_.splits);
}

}  // namespace assay
