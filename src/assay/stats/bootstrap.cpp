#include "assay/stats/bootstrap.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "assay/base/parallel.h"
#include "assay/base/random.h"
#include "assay/stats/auc.h"
#include "assay/stats/quantile.h"

namespace assay {
namespace {

// Resamples are scored a batch at a time: one walk up the ranking serves them all.
constexpr size_t kBatch = 16;
constexpr size_t kBatches = 63;

// How often each resample of a batch holds one unit.
using UnitWeights = std::array<uint8_t, kBatch>;

struct RankedRow {
  uint32_t unit;
  uint8_t label;
  bool ties_with_next;
};

// Renumbers the units that occur from zero, in ascending order, and returns their count.
uint32_t renumber_units(std::vector<uint32_t>& units) {
  std::vector<uint32_t> numbers(size_t{std::ranges::max(units)} + 1);
  for (const uint32_t unit : units) numbers[unit] = 1;
  uint32_t count = 0;
  for (uint32_t& number : numbers) count += std::exchange(number, count);
  for (uint32_t& unit : units) unit = numbers[unit];
  return count;
}

std::vector<RankedRow> rank_rows(std::span<const float> scores, std::span<const uint8_t> labels,
                                 std::span<const uint32_t> units) {
  const Ranking ranking(scores);
  std::vector<RankedRow> rows(ranking.size());
  for (size_t rank = 0; rank < rows.size(); ++rank) {
    const uint32_t position = ranking.position(rank);
    rows[rank] = {units[position], labels[position], ranking.ties_with_next(rank)};
  }
  return rows;
}

std::vector<UnitWeights> draw_weights(uint32_t units, Random random) {
  std::vector<UnitWeights> weights(units);
  std::vector<uint8_t> counts(units);
  for (size_t lane = 0; lane < kBatch; ++lane) {
    std::ranges::fill(counts, 0);
    for (uint32_t draw = 0; draw < units; ++draw) ++counts[random.below(units)];
    for (uint32_t unit = 0; unit < units; ++unit) weights[unit][lane] = counts[unit];
  }
  return weights;
}

// NaN for a resample that lacks a class.
std::array<double, kBatch> weighted_aucs(std::span<const RankedRow> rows,
                                         std::span<const UnitWeights> weights) {
  std::array<uint64_t, kBatch> twice_wins{};
  std::array<std::array<uint32_t, kBatch>, 2> seen{};
  auto before_tie = seen;
  for (const RankedRow& row : rows) {
    const UnitWeights weight = weights[row.unit];
    for (size_t lane = 0; lane < kBatch; ++lane) seen[row.label][lane] += weight[lane];
    if (row.ties_with_next) continue;
    for (size_t lane = 0; lane < kBatch; ++lane) {
      twice_wins[lane] +=
          uint64_t{seen[1][lane] - before_tie[1][lane]} * (seen[0][lane] + before_tie[0][lane]);
    }
    before_tie = seen;
  }
  std::array<double, kBatch> aucs{};
  for (size_t lane = 0; lane < kBatch; ++lane) {
    aucs[lane] = static_cast<double>(twice_wins[lane]) / (2.0 * seen[0][lane] * seen[1][lane]);
  }
  return aucs;
}

// A bootstrap over few units is too narrow, by about as much as a normal interval is narrower than
// Student's. The ratio of the two quantiles is the Cornish-Fisher series.
double small_sample_widening(uint32_t units) {
  const double freedom = std::max(units, 2U) - 1.0;
  const double student_over_normal = 1 + (1.2104 + (1.4401 + 1.3041 / freedom) / freedom) / freedom;
  return student_over_normal * std::sqrt((freedom + 1) / freedom);
}

// One a resample; NaN for one that cannot be scored.
std::vector<double> auc_differences(std::span<const float> first, std::span<const float> second,
                                    const Labels& labels, std::span<const uint32_t> units,
                                    uint32_t unit_count, uint64_t seed) {
  std::vector<double> totals(kBatches * kBatch);
  std::vector<double> scored(totals.size());
  const size_t rows = labels.size();
  for (size_t output = 0; output < labels.outputs; ++output) {
    const std::vector<uint8_t> picked = labels.picked_by(output);
    const auto first_rows = rank_rows(first.subspan(output * rows, rows), picked, units);
    const auto second_rows = rank_rows(second.subspan(output * rows, rows), picked, units);
    parallel_for(kBatches, [&](size_t batch) {
      const auto weights = draw_weights(unit_count, Random(seed, "bootstrap", batch));
      const auto first_aucs = weighted_aucs(first_rows, weights);
      const auto second_aucs = weighted_aucs(second_rows, weights);
      for (size_t lane = 0; lane < kBatch; ++lane) {
        if (std::isnan(first_aucs[lane])) continue;
        totals[batch * kBatch + lane] += first_aucs[lane] - second_aucs[lane];
        ++scored[batch * kBatch + lane];
      }
    });
  }
  std::ranges::transform(totals, scored, totals.begin(), std::divides());
  return totals;
}

std::vector<double> r2_differences(std::span<const float> first, std::span<const float> second,
                                   std::span<const float> amounts, std::span<const uint32_t> units,
                                   uint32_t unit_count, uint64_t seed) {
  enum : uint8_t { kRows, kSum, kSquares, kErrorSaved, kTerms };
  std::vector<std::array<double, kTerms>> of_unit(unit_count);
  for (size_t row = 0; row < amounts.size(); ++row) {
    const double y = amounts[row];
    const std::array<double, kTerms> terms = {
        1, y, y * y, (y - second[row]) * (y - second[row]) - (y - first[row]) * (y - first[row])};
    std::ranges::transform(of_unit[units[row]], terms, of_unit[units[row]].begin(), std::plus());
  }
  std::vector<double> differences(kBatches * kBatch);
  parallel_for(kBatches, [&](size_t batch) {
    const auto weights = draw_weights(unit_count, Random(seed, "bootstrap", batch));
    std::array<std::array<double, kTerms>, kBatch> totals{};
    for (uint32_t unit = 0; unit < unit_count; ++unit) {
      for (size_t lane = 0; lane < kBatch; ++lane) {
        for (size_t term = 0; term < kTerms; ++term) {
          totals[lane][term] += weights[unit][lane] * of_unit[unit][term];
        }
      }
    }
    for (size_t lane = 0; lane < kBatch; ++lane) {
      const auto& total = totals[lane];
      const double spread = total[kSquares] - total[kSum] * total[kSum] / total[kRows];
      differences[batch * kBatch + lane] =
          spread > 1e-12 * total[kSquares] ? total[kErrorSaved] / spread : std::nan("");
    }
  });
  return differences;
}

}  // namespace

Interval difference_interval(std::span<const float> first, std::span<const float> second,
                             const Labels& labels, std::span<const uint32_t> units, uint64_t seed) {
  if (std::ranges::equal(first, second)) return {};
  std::vector<uint32_t> numbered(units.begin(), units.end());
  const uint32_t unit_count = renumber_units(numbered);
  const bool numeric = labels.metric == Metric::kR2;
  std::vector<double> differences =
      numeric ? r2_differences(first, second, labels.amounts, numbered, unit_count, seed)
              : auc_differences(first, second, labels, numbered, unit_count, seed);
  std::erase_if(differences, [](double difference) { return std::isnan(difference); });
  if (differences.empty()) return {-1, 1};
  std::ranges::sort(differences);

  const double observed = score_of(first, labels) - score_of(second, labels);
  const double widening = small_sample_widening(unit_count);
  const double low = observed - widening * std::max(observed - quantile(differences, 0.025), 0.0);
  const double high = observed + widening * std::max(quantile(differences, 0.975) - observed, 0.0);
  return numeric ? Interval{low, high} : Interval{std::max(low, -1.0), std::min(high, 1.0)};
}

}  // namespace assay
