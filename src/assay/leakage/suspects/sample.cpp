#include "assay/leakage/suspects/sample.h"

#include <algorithm>
#include <numeric>

#include "assay/base/random.h"
#include "assay/stats/clustering.h"
#include "assay/stats/coded.h"

namespace assay {
namespace {

constexpr size_t kMostSampledRows = 24'000;
constexpr size_t kFewestSampledRows = 4'000;
constexpr size_t kMostSampledCells = 6'000'000;
constexpr size_t kStretchesOfTime = 60;
constexpr size_t kFewestUnits = 12;
constexpr size_t kRowsOfASmallSample = 3'000;

// The most rows that any one class may keep, for `wanted` in all.
size_t rows_kept_of_a_class(std::vector<size_t> sizes, size_t wanted) {
  std::ranges::sort(sizes);
  for (size_t i = 0; i < sizes.size(); ++i) {
    const size_t even = wanted / (sizes.size() - i);
    if (sizes[i] > even) return even;
    wanted -= sizes[i];
  }
  return sizes.back();
}

std::vector<Row> thin_rows(const Labels& labels, size_t wanted, uint64_t seed) {
  const bool by_class = labels.metric != Metric::kR2;
  const std::vector<size_t> sizes = by_class ? labels.class_sizes() : std::vector{labels.size()};
  const size_t kept = rows_kept_of_a_class(sizes, wanted);
  Random random(seed, "suspects' sample");
  std::vector<Row> rows;
  for (Row row = 0; row < labels.size(); ++row) {
    const size_t size = sizes[by_class ? labels.classes[row] : 0];
    if (random.below(static_cast<uint32_t>(size)) < kept) rows.push_back(row);
  }
  return rows;
}

}  // namespace

Sample::Sample(const Dataset& data, const Labels& all_labels, uint64_t seed)
    : rows_(thin_rows(all_labels,
                      std::clamp(kMostSampledCells / (data.features.size() + 1), kFewestSampledRows,
                                 kMostSampledRows),
                      seed)),
      labels_(all_labels.take(rows_)) {
  if (const auto& groups = data.groups(); groups && groups->count >= kFewestUnits) {
    Units& entities = units_.emplace_back(Units{.count = groups->count});
    for (const Row row : rows_) entities.of_place.push_back(groups->ids[row]);
  }
  if (data.periods && data.periods->order.count() >= kFewestUnits) {
    const Distinct& periods = data.periods->order;
    const std::vector<int32_t> stretch_of =
        quantile_bins({periods.codes, periods.count()}, kStretchesOfTime);
    Units& stretches = units_.emplace_back(Units{.count = kStretchesOfTime});
    for (const Row row : rows_) {
      stretches.of_place.push_back(stretch_of[row] < 0 ? stretches.count++ : stretch_of[row]);
    }
  }
  if (units_.empty()) {
    Units& single = units_.emplace_back(Units{std::vector<uint32_t>(size()), size()});
    std::iota(single.of_place.begin(), single.of_place.end(), 0);
  }
  const std::vector<uint8_t> part_of = deal_groups(units(), units_.front().count, labels_.classes,
                                                   size() < kRowsOfASmallSample ? 5 : 3, seed);
  for (const uint32_t unit : units()) parts_.push_back(part_of[unit]);
}

std::vector<Fold> Sample::folds() const {
  std::vector<Fold> folds;
  for (size_t part = 0; part <= std::ranges::max(parts_); ++part) {
    Fold& fold = folds.emplace_back(select_fold(
        size(), [&](uint32_t place) { return parts_[place] != part; },
        [&](uint32_t place) { return parts_[place] == part; }));
    for (Row& row : fold.rows) row = rows_[row];
  }
  return folds;
}

Sample::Dependence::Dependence(const Sample& sample, const Labels& labels) : sample_(&sample) {
  for (const Units& units : sample.units_) {
    correlations_.push_back(measure_clustering(units.of_place, units.count, labels).correlation);
  }
}

// Kish's design effect, for the kind of unit that makes it largest.
double Sample::Dependence::rows_per_draw(std::span<const uint32_t> places) const {
  double worst = 1;
  for (size_t kind = 0; kind < correlations_.size(); ++kind) {
    if (correlations_[kind] <= 0) continue;
    const Units& units = sample_->units_[kind];
    std::vector<uint32_t> met(units.count);
    double pairs = 0;
    for (const uint32_t place : places) pairs += 2 * met[units.of_place[place]]++;
    worst = std::max(worst, 1 + correlations_[kind] * pairs / static_cast<double>(places.size()));
  }
  return worst;
}

}  // namespace assay
