#include "assay/leakage/gap.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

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
  if (const std::optional<Entities>& groups = data.groups()) {
    units = units_if_enough<uint32_t>(rows, groups->ids);
    if (units.empty() && data.periods) {
      units = units_if_enough<int32_t>(rows, data.periods->order.codes);
    }
  }
  if (units.empty()) units.assign(rows.begin(), rows.end());
  return units;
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
  const Labels& labels = refitter.test_labels();
  const Interval interval =
      difference_interval(higher, lower, labels, bootstrap_units(data, refitter.test_rows()), seed);
  Gap gap{compare_scores(score_of(higher, labels), score_of(lower, labels))};
  gap.low = std::min(round_score(interval.low), gap.leakage);
  gap.high = std::max(round_score(interval.high), gap.leakage);
  if (gap.deployable < 1) gap.headroom_share = round_score(gap.leakage / (1 - gap.deployable));
  gap.rows = labels.size();
  return gap;
}

void widen_interval(Gap& gap, double deviation) {
  // Student's quantile for a deviation from 20 draws, at 99%: this decides whether a build blocks.
  const double reach = 2.86 * deviation;
  const auto widened = [&](double half) { return std::sqrt(half * half + reach * reach); };
  gap.low = round_score(gap.leakage - widened(gap.leakage - gap.low));
  gap.high = round_score(gap.leakage + widened(gap.high - gap.leakage));
}

std::vector<size_t> honest_features(const Dataset& data) {
  std::vector<size_t> features;
  std::ranges::set_difference(data.features, data.forbidden, std::back_inserter(features));
  return features;
}

Column model_column(const Dataset& data, const Column& column) {
  if (column.type() != ColumnType::kTime || !data.periods ||
      data.periods->axis.type() != ColumnType::kTime) {
    return column;
  }
  std::vector<double> seconds(column.size());
  std::ranges::transform(column.values(), data.periods->axis.values(), seconds.begin(),
                         std::minus());
  return {column.name(), ColumnType::kReal, std::move(seconds)};
}

std::vector<Column> model_columns(const Dataset& data, std::span<const size_t> features) {
  std::vector<Column> columns;
  columns.reserve(features.size());
  for (const size_t column : features) {
    columns.push_back(model_column(data, data.table.column(column)));
  }
  return columns;
}

std::vector<Column> window_columns(const Dataset& data, std::span<const size_t> features,
                                   Window window) {
  std::vector<Column> columns = model_columns(data, features);
  if (window == Window::kAcrossTime && data.periods) columns.push_back(data.periods->axis);
  return columns;
}

Experiment::Experiment(const Dataset& dataset, const FoldPlan& plan, Window window,
                       const Estimator& estimator, Progress& progress)
    : data(&dataset),
      forbidden(model_columns(dataset, dataset.forbidden)),
      refitter(plan.folds(window), plan.labels(),
               window_columns(dataset, honest_features(dataset), window), progress, estimator) {
  const char* stage =
      window == Window::kPooled ? "Measuring the leakage" : "Measuring other periods";
  std::vector<Variant> variants = {{forbidden}};
  if (!forbidden.empty()) variants.emplace_back();
  const std::vector<std::vector<float>> margins = refitter.predict(stage, std::move(variants));
  with_forbidden = margins.front();
  without_forbidden = margins.back();
}

double Experiment::score(std::span<const float> margins) const {
  return score_of(margins, refitter.test_labels());
}

}  // namespace assay
