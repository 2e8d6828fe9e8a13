#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "assay/scan/facts/least_squares.h"
#include "assay/scan/overlap/label_window.h"

namespace assay {
namespace {

using Curve = std::vector<double>;  // By lag, from one.

constexpr size_t kFewestDriftingEntities = 30;
constexpr size_t kMostDriftLags = 24;

// How often two labels of an entity differ, and how that varies between entities.
class Drift {
 public:
  explicit Drift(std::span<const LabelSeries> all) {
    const size_t most = std::min(kMostDriftLags, std::max<size_t>(all.size() / 4, 6));
    std::vector<std::vector<double>> errors;
    double first_pairs = 0;
    for (size_t lag = 1; lag <= most; ++lag) {
      std::vector<double> differing(all.size());
      std::vector<double> pairs(all.size());
      for (size_t entity = 0; entity < all.size(); ++entity) {
        const std::vector<double>& values = all[entity].values;
        for (size_t i = lag; i < values.size(); ++i) {
          if (std::isnan(values[i] + values[i - lag])) continue;
          differing[entity] += std::abs(values[i] - values[i - lag]);
          ++pairs[entity];
        }
      }
      const std::vector<double> ones(all.size(), 1);
      const double total = dot_product(pairs, ones);
      if (lag == 1) first_pairs = total;
      if (total == 0 || 4 * total < first_pairs) break;
      rates_.push_back(dot_product(differing, ones) / total);
      subtract_multiple(differing, rates_.back(), pairs);
      for (double& error : differing) error /= total;
      errors.push_back(std::move(differing));
    }
    factorise(errors);
  }

  const Curve& rates() const { return rates_; }

  // In independent standard errors.
  Curve whiten(Curve curve) const {
    for (size_t i = 0; i < curve.size(); ++i) {
      curve[i] = (curve[i] - dot_product(std::span(factor_[i]).first(i), curve)) / factor_[i][i];
    }
    return curve;
  }

 private:
  // Cholesky's, of the rates' covariance. The ridge keeps it from being singular.
  void factorise(const std::vector<std::vector<double>>& errors) {
    const double ridge =
        errors.empty() ? 0 : 1e-3 * dot_product(errors.back(), errors.back()) + 1e-12;
    for (size_t i = 0; i < errors.size(); ++i) {
      Curve row;
      for (size_t j = 0; j < i; ++j) {
        row.push_back((dot_product(errors[i], errors[j]) - dot_product(row, factor_[j])) /
                      factor_[j][j]);
      }
      row.push_back(std::sqrt(
          std::max(dot_product(errors[i], errors[i]) - dot_product(row, row), 0.0) + ridge));
      factor_.push_back(std::move(row));
    }
  }

  Curve rates_;
  std::vector<Curve> factor_;
};

// Of `target` as a weighted sum of `chosen`. Infinite if a weight would be negative.
double squared_error(const Curve& target, const std::vector<Curve>& chosen) {
  std::vector<Curve> orthogonal = chosen;
  Curve rest = target;
  std::vector<double> weights(chosen.size());
  for (size_t i = 0; i < chosen.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      subtract_multiple(
          orthogonal[i],
          dot_product(orthogonal[i], orthogonal[j]) / dot_product(orthogonal[j], orthogonal[j]),
          orthogonal[j]);
    }
  }
  for (size_t i = chosen.size(); i-- > 0;) {
    weights[i] = dot_product(rest, orthogonal[i]) / dot_product(orthogonal[i], orthogonal[i]);
    subtract_multiple(rest, weights[i], chosen[i]);
  }
  const bool allowed = std::ranges::all_of(weights, [](double weight) { return weight >= 0; });
  return allowed ? dot_product(rest, rest) : std::numeric_limits<double>::infinity();
}

// With `first`, alone or with one or two of `spare`.
double least_error(const Curve& target, const Curve& first, std::span<const Curve> spare) {
  double least = squared_error(target, {first});
  for (size_t i = 0; i < spare.size(); ++i) {
    least = std::min(least, squared_error(target, {first, spare[i]}));
    for (size_t j = 0; j < i; ++j)
      least = std::min(least, squared_error(target, {first, spare[i], spare[j]}));
  }
  return least;
}

// How often the signs of two sums of `length` steps differ, `lag` steps apart, relative to the
// most.
double drift_of_a_window(size_t lag, size_t length) {
  return std::acos(1 - std::min(static_cast<double>(lag) / static_cast<double>(length), 1.0)) * 2 /
         std::numbers::pi;
}

}  // namespace

// Any mixture of lasting states, or of thresholds on slowly fading noise, drifts as a sum of
// exponentials. A window must fit clearly better than the best such sum, and fit well.
std::optional<LabelWindow> find_window_in_drift(std::span<const LabelSeries> all) {
  constexpr double kChiSquaredGain = 8;
  if (all.size() < kFewestDriftingEntities) return std::nullopt;
  const Drift drift(all);
  const Curve& rates = drift.rates();
  const size_t lags = rates.size();
  if (lags < 5) return std::nullopt;
  std::vector<Curve> fading;
  for (const double kept : {0.0, 0.2, 0.35, 0.5, 0.6, 0.7, 0.78, 0.85, 0.9, 0.95, 0.99}) {
    Curve curve(lags);
    double left = 1;
    for (double& rate : curve) rate = 1 - (left *= kept);
    fading.push_back(drift.whiten(std::move(curve)));
  }
  const Curve target = drift.whiten(rates);
  double without_window = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < fading.size(); ++i) {
    without_window =
        std::min(without_window, least_error(target, fading[i], std::span(fading).first(i)));
  }
  // A covariance from few entities flatters every difference.
  const double fairness = 1 - static_cast<double>(lags) / static_cast<double>(all.size());
  double most = std::min(without_window - kChiSquaredGain / fairness,
                         2 * static_cast<double>(lags) / fairness);
  std::optional<LabelWindow> best;
  for (size_t length = 2; length + 2 <= lags && most > 0; ++length) {
    if (rates.front() > 1.15 * drift_of_a_window(1, length) * rates[length - 1]) continue;
    // A sum of steps that themselves persist starts to drift more slowly.
    for (const bool straight : {false, true}) {
      Curve curve(lags);
      for (size_t lag = 1; lag <= lags; ++lag) {
        curve[lag - 1] =
            straight ? static_cast<double>(std::min(lag, length)) : drift_of_a_window(lag, length);
      }
      const double error = least_error(target, drift.whiten(std::move(curve)), fading);
      if (error >= most) continue;
      most = error;
      best = {WindowMark::kDrift, length};
    }
  }
  return best;
}

}  // namespace assay
