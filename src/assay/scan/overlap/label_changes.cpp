#include <algorithm>
#include <array>
#include <cmath>

#include "assay/scan/facts/least_squares.h"
#include "assay/scan/overlap/label_window.h"
#include "assay/stats/centring.h"

namespace assay {
namespace {

constexpr size_t kLongestLabelWindow = 400;
constexpr size_t kLagsBesideAnEcho = 4;

// Each series' changes from point to point; zero where one is missing.
using LabelChanges = std::vector<std::vector<double>>;

// Also clips the largest, so that one crash does not make or mask an echo.
LabelChanges changes_of_labels(std::span<const LabelSeries> all) {
  LabelChanges changes;
  std::vector<double> sizes;
  for (const LabelSeries& series : all) {
    std::vector<double>& own = changes.emplace_back(series.values.size() - 1);
    for (size_t i = 0; i < own.size(); ++i) {
      const double change = series.values[i + 1] - series.values[i];
      if (!std::isfinite(change) || change == 0) continue;
      own[i] = change;
      sizes.push_back(std::abs(change));
    }
  }
  if (sizes.empty()) return {};
  const auto largest = sizes.begin() + std::ssize(sizes) * 49 / 50;
  std::ranges::nth_element(sizes, largest);
  for (std::vector<double>& own : changes) {
    for (double& change : own) change = std::clamp(change / *largest, -1.0, 1.0);
  }
  return changes;
}

// What all entities share in a period, such as a season, is one observation and not many.
void remove_shared_changes(LabelChanges& changes, std::span<const LabelSeries> all,
                           const Periods& periods) {
  constexpr double kFewestSharers = 5;
  std::vector<double> sums(periods.order.count());
  std::vector<double> counts(sums.size());
  const auto for_each_change = [&](auto visit) {
    for (size_t s = 0; s < changes.size(); ++s) {
      for (size_t i = 0; i < changes[s].size(); ++i) {
        if (std::isnan(all[s].values[i] + all[s].values[i + 1])) continue;
        visit(changes[s][i], periods.order.codes[all[s].rows[i]]);
      }
    }
  };
  for_each_change([&](double change, int32_t period) {
    sums[period] += change;
    counts[period] += 1;
  });
  for_each_change([&](double& change, int32_t period) {
    if (counts[period] >= kFewestSharers) change -= sums[period] / counts[period];
  });
}

struct ChangeCorrelations {
  std::vector<double> at{};  // By lag, from zero.
  std::vector<double> pairs{};

  explicit ChangeCorrelations(const LabelChanges& changes) {
    constexpr double kFewestPairs = 30;
    for (const std::vector<double>& own : changes) {
      const size_t lags = std::min(own.size(), 2 * kLongestLabelWindow + 2);
      at.resize(std::max(at.size(), lags));
      pairs.resize(at.size());
      for (size_t lag = 0; lag < lags; ++lag) {
        at[lag] += dot_product(std::span(own).subspan(lag), own);
        pairs[lag] += static_cast<double>(own.size() - lag);
      }
    }
    std::erase_if(pairs, [](double count) { return count < kFewestPairs; });
    at.resize(pairs.empty() || at.front() == 0 ? 0 : pairs.size());
    for (size_t lag = at.size(); lag-- > 0;) at[lag] *= pairs[0] / (at[0] * pairs[lag]);
  }

  size_t reach(size_t lag) const {
    return std::min({kLagsBesideAnEcho, lag - 1, at.size() - 1 - lag});
  }

  // Against the lags on both sides. Persistence gives a curve that lies above its chords.
  double spike(size_t lag) const {
    double beside = 0;
    for (size_t step = 1; step <= reach(lag); ++step) beside += at[lag - step] + at[lag + step];
    return at[lag] - beside / static_cast<double>(2 * reach(lag));
  }

  double noise(size_t lag) const { return 1 / std::sqrt(pairs[lag]); }
};

// Of a sum whose terms depend on their neighbours. Never below that of independent terms.
double variance_of_sum(std::span<const double> terms) {
  const double independent = dot_product(terms, terms);
  double variance = independent;
  for (size_t lag = 1; lag <= kLagsBesideAnEcho && lag < terms.size(); ++lag) {
    variance += 2 * dot_product(terms.subspan(lag), terms);
  }
  return std::max(variance, independent);
}

// The spike in standard errors, which come from the products themselves and from their sums by
// period, since neither the changes' size nor their independence between entities is given.
double spike_score(const LabelChanges& changes, std::span<const LabelSeries> all,
                   const Periods& periods, size_t lag, size_t reach) {
  std::vector<double> products;
  std::vector<int32_t> period_of;
  for (size_t s = 0; s < changes.size(); ++s) {
    const std::vector<double>& own = changes[s];
    for (size_t i = 0; i + lag + 1 < own.size(); ++i) {
      const size_t steps = std::min(reach, own.size() - 1 - i - lag);
      double beside = 0;
      for (size_t step = 1; step <= steps; ++step)
        beside += own[i + lag - step] + own[i + lag + step];
      products.push_back(own[i] * (own[i + lag] - beside / static_cast<double>(2 * steps)));
      period_of.push_back(periods.order.codes[all[s].rows[i]]);
    }
  }
  const double sum = subtract_mean(products) * static_cast<double>(products.size());
  std::vector<double> by_period(periods.order.count());
  for (size_t i = 0; i < products.size(); ++i) by_period[period_of[i]] += products[i];
  const double variance = std::max(variance_of_sum(products), variance_of_sum(by_period));
  return variance > 0 ? -sum / std::sqrt(variance) : 0;
}

// The mean distance between labels `lag` apart, squared. NaN if there are none.
double label_distance(std::span<const LabelSeries> all, size_t lag, bool coarse) {
  double sum = 0;
  double count = 0;
  for (const LabelSeries& series : all) {
    for (size_t i = lag; i < series.values.size(); ++i) {
      const double distance = std::abs(series.values[i] - series.values[i - lag]);
      if (std::isnan(distance)) continue;
      sum += coarse ? distance * distance : distance;
      count += 1;
    }
  }
  // Unsquared distances bear outliers better.
  return coarse ? sum / count : sum * sum / (count * count);
}

// Labels drift apart until their windows no longer meet, and do not come together again.
bool drifts_apart_until(std::span<const LabelSeries> all, size_t length, bool coarse) {
  const auto distance = [&](size_t lag) { return label_distance(all, lag, coarse); };
  const double apart = distance(length);
  size_t points = 0;
  for (const LabelSeries& series : all) points += series.values.size();
  // Distances are rough in a series of few windows.
  const double slack =
      std::max(0.2, 4 * std::sqrt(static_cast<double>(length) / static_cast<double>(points)));
  const size_t within = coarse || slack < 0.6 ? length / 2 : length / 8 + 1;
  return distance(within) <= 0.9 * apart && distance(1) <= 0.9 * apart &&
         std::ranges::none_of(std::array{length + 1, length + length / 2, 2 * length},
                              [&](size_t lag) { return distance(lag) < (1 - slack) * apart; });
}

// The sign of a moving sum flips at a rate that the window's length fixes. Few lags fit that, so a
// fainter echo at one of them is as telling.
double score_needed(std::span<const LabelSeries> all, size_t length, bool coarse) {
  const double flips = label_distance(all, 1, coarse) / label_distance(all, length, coarse) *
                       std::sqrt(static_cast<double>(length));
  return coarse && flips >= 0.7 && flips <= 1.15 ? 3.2 : 4.2;
}

// A window echoes once; a season or a cycle does so again.
bool is_lone_echo(const ChangeCorrelations& correlations, size_t length) {
  const double size = -correlations.spike(length);
  const double depth = -correlations.at[length];
  for (size_t lag = 2; lag + 1 < correlations.at.size(); ++lag) {
    const bool next_cycle = lag <= 2 * length + 1 && (lag <= length + 2 || lag + 2 >= 2 * length);
    const double noise = (next_cycle ? 3.5 : 4.5) * correlations.noise(lag);
    const double most = std::max((next_cycle ? 0.12 : 0.8) * depth, noise);
    if (lag > length && correlations.at[lag] > most) return false;
    const bool far = lag > length + kLagsBesideAnEcho;
    if (far && -correlations.spike(lag) > std::max(0.6 * size, 1.2 * noise)) return false;
  }
  // A damped cycle has a round trough. Lag one also holds the label's own noise.
  const double before = correlations.at[length == 2 ? length + 1 : length - 1];
  return std::min(before, correlations.at[length + 1]) + depth >= 0.35 * size;
}

// An absorbing state that many enter in two waves would seem to echo.
bool moves_both_ways(const LabelChanges& changes) {
  size_t rises = 0;
  size_t falls = 0;
  for (const std::vector<double>& own : changes) {
    for (const double change : own) {
      rises += change > 0 ? 1 : 0;
      falls += change < 0 ? 1 : 0;
    }
  }
  return 5 * std::min(rises, falls) > rises + falls;
}

}  // namespace

std::optional<LabelWindow> find_window_in_changes(std::span<const LabelSeries> all,
                                                  const Periods& periods, bool coarse) {
  constexpr size_t kMostLagsTried = 4;
  LabelChanges changes = changes_of_labels(all);
  if (!moves_both_ways(changes)) return std::nullopt;
  remove_shared_changes(changes, all, periods);
  const ChangeCorrelations correlations(changes);
  std::vector<std::pair<double, size_t>> lags;
  for (size_t lag = 2; lag <= kLongestLabelWindow && lag + 1 < correlations.at.size(); ++lag) {
    if (correlations.pairs[lag] < 2 * static_cast<double>(lag)) break;
    // A moving sum gives -0.5, and its sign about -0.35 over the root of the window's length.
    const double least = coarse ? 0.08 / std::sqrt(static_cast<double>(lag)) : 0.2;
    const double spike = correlations.spike(lag);
    if (correlations.at[lag] > -least || spike > -least / 2) continue;
    if (spike < -3 * correlations.noise(lag))
      lags.emplace_back(spike / correlations.noise(lag), lag);
  }
  std::ranges::sort(lags);
  lags.resize(std::min(lags.size(), kMostLagsTried));
  for (const auto& [score, lag] : lags) {
    if (is_lone_echo(correlations, lag) && drifts_apart_until(all, lag, coarse) &&
        spike_score(changes, all, periods, lag, correlations.reach(lag)) >=
            score_needed(all, lag, coarse)) {
      return LabelWindow{WindowMark::kEcho, lag, 0, correlations.at[lag]};
    }
  }
  return std::nullopt;
}

bool changes_recur(std::span<const LabelSeries> all, size_t length) {
  const ChangeCorrelations correlations(changes_of_labels(all));
  for (size_t lag = length + 1; lag < correlations.at.size(); ++lag) {
    if (correlations.at[lag] > std::max(0.4, 8 * correlations.noise(lag))) return true;
  }
  return false;
}

}  // namespace assay
