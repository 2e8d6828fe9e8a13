#include "assay/leakage/fold_plan.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/stats/bootstrap.h"
#include "assay/stats/clustering.h"

namespace assay {
namespace {

constexpr double kNearlyConstant = 0.8;  // As an intraclass correlation.
// Amounts of large and small entities differ far more than those of one, and are still forecast.
constexpr double kConstantAmount = 0.999;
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

// Whether an entity's rows nearly always share their label, so that a model which has seen the
// entity need only remember it.
bool is_nearly_constant_within(const Entities& entities, const Labels& labels) {
  const Clustering found = measure_clustering(entities.ids, entities.count, labels);
  return found.repeats >= kMaterialRepeats * static_cast<double>(labels.size()) &&
         found.correlation > (labels.metric == Metric::kR2 ? kConstantAmount : kNearlyConstant);
}

}  // namespace

FoldPlan::FoldPlan(const Dataset& data, const SplitPolicy& policy, uint64_t seed)
    : data_(&data), policy_(policy), seed_(seed), target_(data) {
  if (labels().metric != Metric::kAuc) policy_.minimums.positives = policy_.minimums.negatives = 0;
  if (labels().metric == Metric::kMacroAuc && target_.class_names.size() < 2) {
    shortfall_ = fmt::format("of the target's {}, fewer than two have ten rows",
                             count_of(data.target.class_names.size(), "class", "classes"));
  } else if (data.periods) {
    plan_forward(*data.periods);
  } else {
    plan_random();
  }
  if (shortfall_.empty()) count_listed_rows();
}

void FoldPlan::count_listed_rows() {
  std::vector<Row> pooled;
  for (Row row = 0; row < labels().size(); ++row) {
    const auto tester = listed_fold_of(row);
    if (tester) {
      ++listed_[*tester].test_rows;
      if (labels().metric == Metric::kAuc) listed_[*tester].test_positives += labels().classes[row];
      if (listed_[*tester].pooled) pooled.push_back(row);
    }
    for (size_t fold = 0; fold < listed_.size(); ++fold) {
      if (is_forward() ? block_of_[row] > fold : tester == fold) continue;
      const bool known = !is_forward() || is_known_by(row, edges_[fold + 1]);
      ++(known ? listed_[fold].train_rows : listed_[fold].purged_rows);
    }
  }
  if (!labels().take(pooled).can_be_scored()) {
    shortfall_ = "the target does not vary in the rows that are tested";
  }
}

ClassCounts FoldPlan::count_all_rows() const {
  ClassCounts counts;
  for (const uint8_t label : labels().classes) counts.add(label);
  return counts;
}

std::string FoldPlan::describe(ClassCounts counts) const {
  if (labels().metric != Metric::kAuc) return count_of(counts.rows(), "row");
  return fmt::format("{} ({} positive, {} negative)", count_of(counts.rows(), "row"),
                     with_commas(counts.positives), with_commas(counts.negatives));
}

std::string FoldPlan::describe_minimums() const {
  const FoldMinimums& minimums = policy_.minimums;
  if (labels().metric != Metric::kAuc) return count_of(minimums.rows, "row");
  return fmt::format("{}, {} of them positive and {} negative", count_of(minimums.rows, "row"),
                     with_commas(minimums.positives), with_commas(minimums.negatives));
}

bool FoldPlan::can_mix_periods() const {
  return policy_.minimums.met_by(count_all_rows()) && labels().can_be_scored() &&
         target_.class_names.size() != 1;
}

bool FoldPlan::is_known_by(Row row, size_t period) const {
  if (!data_->horizon || !data_->periods) return true;
  const Periods& periods = *data_->periods;
  return data_->horizon->known_at[row] <= periods.axis.values()[periods.order.first_rows[period]];
}

// The first fold must still have enough to learn from once it is purged. If it has not, the periods
// until it has are cut as one.
std::vector<size_t> FoldPlan::cut_with_room_to_purge(std::vector<ClassCounts> counts) const {
  const auto cut = [&](size_t first) {
    return cut_periods(std::span(counts).subspan(first), policy_.splits, policy_.fewest_folds,
                       policy_.minimums);
  };
  std::vector<size_t> edges = cut(0);
  if (!data_->horizon || !data_->periods || edges.size() < 3) return edges;
  const std::span<const int32_t> period_of = data_->periods->order.codes;
  const auto is_too_early = [&](size_t period) {
    ClassCounts known;
    for (Row row = 0; row < labels().size(); ++row) {
      if (period_of[row] == Column::kMissingCode ||
          std::cmp_greater_equal(period_of[row], period)) {
        continue;
      }
      if (is_known_by(row, period)) known.add(labels().classes[row]);
    }
    return !policy_.minimums.met_by(known);
  };
  const auto later = std::views::iota(edges[1], counts.size());
  const auto found = std::ranges::partition_point(later, is_too_early);
  if (found == later.begin()) return edges;
  if (found == later.end()) return {};
  const size_t joined = *found - 1;
  counts[joined] = {policy_.minimums.rows + policy_.minimums.negatives, policy_.minimums.positives};
  edges = cut(joined);
  for (size_t& edge : std::span(edges).subspan(1)) edge += joined;
  return edges;
}

void FoldPlan::plan_forward(const Periods& periods) {
  const std::span<const int32_t> period_of = periods.order.codes;
  std::vector<ClassCounts> counts(periods.order.count());
  ClassCounts timed;
  for (size_t row = 0; row < labels().size(); ++row) {
    if (period_of[row] == Column::kMissingCode) continue;
    counts[period_of[row]].add(labels().classes[row]);
    timed.add(labels().classes[row]);
  }
  edges_ = cut_with_room_to_purge(counts);
  if (edges_.size() < policy_.fewest_folds + 2) {
    shortfall_ = fmt::format("{} in {} make {} of the {} needed; each block of time must have {}{}",
                             describe(timed), count_of(counts.size(), "period"),
                             std::max<size_t>(edges_.size(), 2) - 2,
                             count_of(policy_.fewest_folds, "forward fold"), describe_minimums(),
                             data_->horizon ? ", the first with known labels" : "");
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
  block_of_.resize(labels().size());
  std::ranges::transform(period_of, block_of_.begin(), [&](int32_t period) {
    if (period == Column::kMissingCode) return kNoBlock;
    const auto after = std::ranges::upper_bound(edges_, static_cast<size_t>(period));
    return static_cast<uint8_t>(after - edges_.begin() - 1);
  });
  const bool apart = data_->entities && is_nearly_constant_within(*data_->entities, labels());
  scheme_ = apart ? FoldScheme::kForwardEntitiesApart : FoldScheme::kForward;
}

void FoldPlan::plan_random() {
  const ClassCounts counts = count_all_rows();
  if (!policy_.minimums.met_by(counts)) {
    shortfall_ =
        fmt::format("there are {}, and a score needs {}", describe(counts), describe_minimums());
    return;
  }
  const size_t groups = data_->entities ? data_->entities->count : labels().size();
  const size_t fewest = std::max<size_t>(policy_.fewest_folds, 2);
  if (groups < fewest) {
    shortfall_ = fmt::format("{} cannot fill {} folds that keep entities apart",
                             count_of(groups, "entity", "entities"), fewest);
    return;
  }
  scheme_ = data_->entities ? FoldScheme::kGrouped : FoldScheme::kStratified;
  if (data_->copies) scheme_ = FoldScheme::kCopiesTogether;
  block_of_ = deal_rows(policy_.splits, true);
  listed_.resize(size_t{std::ranges::max(block_of_)} + 1);
}

// Each row's part; kNoBlock outside `only_block`.
std::vector<uint8_t> FoldPlan::deal_rows(size_t parts, bool by_entity,
                                         std::optional<size_t> only_block) const {
  const std::optional<Entities>& kept_whole = data_->groups();
  const Entities* entities = by_entity && kept_whole ? &*kept_whole : nullptr;
  std::vector<Row> dealt;
  std::vector<uint32_t> groups;
  for (Row row = 0; row < labels().size(); ++row) {
    if (only_block && block_of_[row] != *only_block) continue;
    dealt.push_back(row);
    groups.push_back(entities ? entities->ids[row] : row);
  }
  const std::vector<uint8_t> part_of_group =
      deal_groups(groups, entities ? entities->count : labels().size(),
                  labels().take(dealt).classes, parts, seed_);
  std::vector<uint8_t> part_of(labels().size(), kNoBlock);
  for (size_t i = 0; i < dealt.size(); ++i) part_of[dealt[i]] = part_of_group[groups[i]];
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

std::vector<Fold> FoldPlan::forward_folds(Blocks blocks, bool entities_apart, bool purged) const {
  const size_t apart_parts = labels().size() > kRowsOfALargeTable ? 3 : 5;
  const size_t parts = entities_apart ? apart_parts : 1;
  const std::vector<uint8_t> part_of =
      entities_apart ? deal_rows(parts, true) : std::vector<uint8_t>(labels().size());
  std::vector<Fold> folds;
  for (size_t block = blocks.begin; block < blocks.end; ++block) {
    for (size_t part = 0; part < parts; ++part) {
      Fold fold = select_fold(
          labels().size(),
          [&](Row row) {
            return block_of_[row] < block && (parts == 1 || part_of[row] != part) &&
                   (!purged || is_known_by(row, edges_[block]));
          },
          [&](Row row) { return block_of_[row] == block && part_of[row] == part; });
      if (!fold.test().empty()) folds.push_back(std::move(fold));
    }
  }
  return folds;
}

std::vector<Fold> FoldPlan::folds(Window window) const {
  if (window == Window::kAcrossTime) {
    const size_t parts = labels().size() > kRowsOfALargeTable ? 2 : 3;
    return folds_of_parts(deal_rows(parts, has_many_entities()), parts);
  }
  if (!is_forward()) {
    return window == Window::kPooled ? folds_of_parts(block_of_, listed_.size())
                                     : std::vector<Fold>();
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

std::vector<Fold> FoldPlan::unpurged_folds() const {
  return forward_folds(blocks_of(Window::kPooled), scheme_ == FoldScheme::kForwardEntitiesApart,
                       false);
}

std::vector<Fold> FoldPlan::shuffled_folds() const {
  return folds_of_parts(deal_rows(policy_.splits, false), policy_.splits);
}

std::vector<Fold> FoldPlan::grouped_folds() const {
  return folds_of_parts(deal_rows(policy_.splits, true), policy_.splits);
}

}  // namespace assay
