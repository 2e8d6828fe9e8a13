#include "assay/scan/overlap/label_series.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_set>

#include "assay/base/random.h"
#include "assay/table/cells/spelling.h"

namespace assay {
namespace {

constexpr size_t kEnoughLabelPoints = 100'000;

// Takes the rows of one series off the front of `rows`. A long gap ends it.
LabelSeries take_label_series(std::span<const Row>& rows, const Periods& periods,
                              std::span<const double> labels, bool by_period, size_t most) {
  constexpr int32_t kLongestGap = 12;
  const std::span<const int32_t> period_of = periods.order.codes;
  LabelSeries series;
  while (!rows.empty() && series.values.size() < most) {
    const int32_t period = period_of[rows.front()];
    if (by_period && !series.rows.empty()) {
      const int32_t skipped = period - period_of[series.rows.back()] - 1;
      if (skipped > kLongestGap) break;
      series.values.insert(series.values.end(), skipped, kMissingValue);
      series.rows.resize(series.values.size(), Row{series.rows.back()});
    }
    size_t count = 0;
    double sum = 0;
    while (count < rows.size() && period_of[rows[count]] == period) sum += labels[rows[count++]];
    series.values.push_back(std::isfinite(sum) ? sum / static_cast<double>(count) : kMissingValue);
    series.rows.push_back(rows.front());
    rows = rows.subspan(count);
  }
  series.ends_entity = rows.empty();
  return series;
}

// Short or steady histories are alike by nature.
bool repeats_a_history(const LabelSeries& series, std::unordered_set<uint64_t>& seen) {
  constexpr size_t kTellingChanges = 12;
  uint64_t hash = 0;
  size_t changes = 0;
  for (size_t i = 1; i < series.values.size(); ++i) {
    hash = mix_bits(hash + 1 + std::bit_cast<uint64_t>(series.values[i]));
    changes += std::abs(series.values[i] - series.values[i - 1]) > 0 ? 1 : 0;
  }
  return changes >= kTellingChanges && !seen.insert(hash).second;
}

}  // namespace

std::vector<std::vector<double>> label_numbers(const Dataset& data) {
  constexpr size_t kMostIndicators = 3;
  const Target& target = data.target;
  const Column& column = data.table.column(target.column);
  std::vector<std::vector<double>> numbers;
  if (target.kind == TargetKind::kBinary) {
    numbers.emplace_back(target.classes.begin(), target.classes.end());
  } else if (!column.is_text()) {
    numbers.emplace_back(column.values().begin(), column.values().end());
  } else {
    std::vector<size_t> sizes(target.class_names.size());
    for (const int32_t label : target.classes) ++sizes[label];
    while (numbers.size() < std::min(kMostIndicators, sizes.size())) {
      const auto largest = std::ranges::max_element(sizes);
      *largest = 0;
      std::ranges::transform(target.classes, numbers.emplace_back(column.size()).begin(),
                             [&](int32_t label) { return label == largest - sizes.begin(); });
    }
  }
  return numbers;
}

bool steps_by_period(const Timelines& timelines, const Periods& periods) {
  size_t steps = 0;
  size_t single = 0;
  for (size_t entity = 0; entity < timelines.count() && steps < kEnoughLabelPoints; ++entity) {
    const std::span<const Row> rows = timelines.of(entity);
    for (size_t i = 1; i < rows.size(); ++i) {
      const int32_t step = periods.order.codes[rows[i]] - periods.order.codes[rows[i - 1]];
      steps += step > 0 ? 1 : 0;
      single += step == 1 ? 1 : 0;
    }
  }
  return 2 * single >= steps;
}

bool period_decides_label(const Periods& periods, std::span<const double> labels) {
  for (size_t row = 0; row < labels.size(); ++row) {
    const int32_t period = periods.order.codes[row];
    if (period >= 0 && labels[row] != labels[periods.order.first_rows[period]]) return false;
  }
  return true;
}

std::vector<LabelSeries> series_of_entities(const Timelines& timelines, const Periods& periods,
                                            std::span<const double> labels) {
  constexpr size_t kFewestPoints = 4;
  constexpr size_t kFewestEntities = 25;
  const size_t stride = std::max<size_t>(
      std::min(labels.size() / kEnoughLabelPoints, timelines.count() / kFewestEntities), 1);
  const size_t longest = kEnoughLabelPoints / std::min(timelines.count(), kFewestEntities);
  const bool by_period = steps_by_period(timelines, periods);
  std::vector<LabelSeries> all;
  std::unordered_set<uint64_t> seen;
  for (size_t entity = 0; entity < timelines.count(); entity += stride) {
    std::span<const Row> rows = timelines.of(entity);
    for (size_t points = 0; rows.size() >= kFewestPoints && points < longest;) {
      LabelSeries series = take_label_series(rows, periods, labels, by_period, longest - points);
      points += series.values.size();
      if (series.values.size() < kFewestPoints || repeats_a_history(series, seen)) continue;
      all.push_back(std::move(series));
    }
  }
  return all;
}

LabelSeries series_of_periods(const Periods& periods, std::span<const double> labels) {
  const size_t count = std::min(periods.order.count(), kEnoughLabelPoints);
  LabelSeries series{std::vector<double>(count), periods.order.first_rows};
  series.rows.resize(count);
  std::vector<double> sizes(count);
  for (size_t row = 0; row < labels.size(); ++row) {
    const int32_t period = periods.order.codes[row];
    if (period < 0 || static_cast<size_t>(period) >= count || !std::isfinite(labels[row])) continue;
    series.values[period] += labels[row];
    ++sizes[period];
  }
  std::ranges::transform(series.values, sizes, series.values.begin(), std::divides());
  return series;
}

}  // namespace assay
