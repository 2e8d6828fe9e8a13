#include "assay/leakage/gap.h"

#include <algorithm>
#include <set>

#include "assay/stats/auc.h"
#include "assay/stats/bootstrap.h"
#include "assay/stats/rounding.h"

namespace assay {
namespace {

template <class Id>
std::vector<uint32_t> units_if_enough(std::span<const Row> rows, std::span<const Id> ids) {
  std::vector<uint32_t> units;
  std::set<uint32_t> seen;
  for (const Row row : rows) {
    units.push_back(static_cast<uint32_t>(ids[row]));
    if (seen.size() < kFewestBootstrapUnits) seen.insert(units.back());
  }
  return seen.size() < kFewestBootstrapUnits ? std::vector<uint32_t>() : units;
}

// Whole entities. A handful of entities cannot be resampled, so then whole periods, or else rows.
std::vector<uint32_t> bootstrap_units(const Dataset& data, std::span<const Row> rows) {
  std::vector<uint32_t> units;
  if (data.entities) {
    units = units_if_enough<uint32_t>(rows, data.entities->ids);
    if (units.empty() && data.periods) {
      units = units_if_enough<int32_t>(rows, data.periods->order.codes);
    }
  }
  if (units.empty()) units.assign(rows.begin(), rows.end());
  return units;
}

Column relative_to_prediction(const Column& column, const Dataset& data) {
  if (column.type() != ColumnType::kTime || !data.periods ||
      data.periods->axis.type() != ColumnType::kTime) {
    return column;
  }
  std::vector<double> seconds(column.size());
  std::ranges::transform(column.values(), data.periods->axis.values(), seconds.begin(),
                         std::minus());
  return {column.name(), ColumnType::kReal, std::move(seconds)};
}

// Across time, a column that only tells the time would gain from any drift in the target, so both
// models are given the time.
std::vector<Column> fixed_columns(const Dataset& data, Window window) {
  std::vector<Column> columns = honest_columns(data);
  if (window == Window::kAcrossTime && data.periods) columns.push_back(data.periods->axis);
  return columns;
}

}  // namespace

double round_score(double score) {
  static_assert(kScoreDecimals == 4);
  return round_to(score, 1e4);
}

ScorePair compare_scores(double with_forbidden, double deployable) {
  const double with = round_score(with_forbidden);
  const double without = round_score(deployable);
  return {with, without, round_score(with - without)};
}

Gap measure_gap(const Dataset& data, const Refitter& refitter, std::span<const float> higher,
                std::span<const float> lower, uint64_t seed) {
  const std::span<const uint8_t> labels = refitter.test_labels();
  const Interval interval = auc_difference_interval(
      higher, lower, labels, bootstrap_units(data, refitter.test_rows()), seed);
  Gap gap{compare_scores(roc_auc(higher, labels), roc_auc(lower, labels))};
  gap.low = std::min(round_score(interval.low), gap.leakage);
  gap.high = std::max(round_score(interval.high), gap.leakage);
  if (gap.deployable < 1) gap.headroom_share = round_score(gap.leakage / (1 - gap.deployable));
  gap.rows = labels.size();
  return gap;
}

std::vector<Column> honest_columns(const Dataset& data) {
  std::vector<Column> columns;
  for (const size_t column : data.features) {
    if (std::ranges::binary_search(data.forbidden, column)) continue;
    columns.push_back(data.table.column(column));
  }
  return columns;
}

std::vector<Column> forbidden_columns(const Dataset& data) {
  std::vector<Column> columns;
  columns.reserve(data.forbidden.size());
  for (const size_t column : data.forbidden) {
    columns.push_back(relative_to_prediction(data.table.column(column), data));
  }
  return columns;
}

Experiment::Experiment(const Dataset& dataset, const FoldPlan& plan, Window window,
                       Progress& progress)
    : data(&dataset),
      forbidden(forbidden_columns(dataset)),
      refitter(plan.folds(window), plan.labels(), fixed_columns(dataset, window), progress) {
  const char* stage =
      window == Window::kPooled ? "Measuring the leakage" : "Measuring other periods";
  std::vector<Variant> variants = {{forbidden}};
  if (!forbidden.empty()) variants.emplace_back();
  const std::vector<std::vector<float>> margins = refitter.predict(stage, std::move(variants));
  with_forbidden = margins.front();
  without_forbidden = margins.back();
}

double Experiment::score(std::span<const float> margins) const {
  return roc_auc(margins, refitter.test_labels());
}

}  // namespace assay
