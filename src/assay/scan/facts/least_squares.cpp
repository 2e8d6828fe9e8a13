#include "assay/scan/facts/least_squares.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "assay/stats/centring.h"

namespace assay {
namespace {

using SquareMatrix = std::vector<std::vector<double>>;

constexpr size_t kFewestSpareRows = 3;

std::vector<double> cells_at(std::span<const double> column, std::span<const size_t> rows) {
  std::vector<double> cells(rows.size());
  std::ranges::transform(rows, cells.begin(), [&](size_t row) { return column[row]; });
  return cells;
}

LinearFit with_filled_rows(const TermSample& sample, std::span<const size_t> pool,
                           std::span<const size_t> rows) {
  LinearFit fit{.rows = {rows.begin(), rows.end()}};
  for (const size_t term : pool) {
    const auto is_empty = [&](size_t row) { return std::isnan(sample.terms[term][row]); };
    const size_t left =
        fit.rows.size() - static_cast<size_t>(std::ranges::count_if(fit.rows, is_empty));
    if (left < 3 * fit.terms.size() / 2 + kFewestSpareRows + rows.size() / 16) continue;
    std::erase_if(fit.rows, is_empty);
    fit.terms.push_back(term);
  }
  return fit;
}

// Solves by modified Gram-Schmidt, which keeps the digits that two nearly equal columns differ in.
// Returns the inverse of the triangular factor, by columns.
SquareMatrix solve_weights(const TermSample& sample, LinearFit& fit) {
  constexpr double kDependent = 1e-18;
  std::vector<double> left = cells_at(sample.target, fit.rows);
  fit.intercept = subtract_mean(left);
  const double total = dot_product(left, left);
  SquareMatrix basis;
  SquareMatrix inverse;
  std::vector<double> means;
  fit.weights.clear();
  std::erase_if(fit.terms, [&](size_t term) {
    std::vector<double> cells = cells_at(sample.terms[term], fit.rows);
    const double mean = subtract_mean(cells);
    const double before = dot_product(cells, cells);
    std::vector<double> recipe(basis.size() + 1);
    recipe.back() = 1;
    for (size_t i = 0; i < basis.size(); ++i) {
      const double along = dot_product(cells, basis[i]);
      subtract_multiple(cells, along, basis[i]);
      subtract_multiple(recipe, along, inverse[i]);
    }
    const double after = dot_product(cells, cells);
    const bool independent =
        total > 0 && after > kDependent * before && after > 1e-26 * mean * mean;
    if (!independent) return true;
    const double scale = 1 / std::sqrt(after);
    for (double& cell : cells) cell *= scale;
    for (double& part : recipe) part *= scale;
    const double along = dot_product(left, cells);
    subtract_multiple(left, along, cells);
    fit.weights.push_back(0);
    subtract_multiple(fit.weights, -along, recipe);
    basis.push_back(std::move(cells));
    inverse.push_back(std::move(recipe));
    means.push_back(mean);
    return false;
  });
  fit.intercept -= dot_product(fit.weights, means);
  fit.unexplained = total > 0 ? dot_product(left, left) / total : 1;
  const double scale = total > 0 ? std::sqrt(total) : 1;
  for (std::vector<double>& recipe : inverse) {
    for (double& part : recipe) part *= scale;
  }
  return inverse;
}

// Drops the weakest term again and again, updating the weights' covariance instead of refitting.
// Returns whether any went, in which case the weights are stale.
bool drop_weak_terms(LinearFit& fit, const SquareMatrix& inverse, double least_gain) {
  constexpr double kSquaredScoreOfNoise = 14;
  constexpr double kNothingLeft = 1e-16;
  const size_t count = fit.terms.size();
  SquareMatrix covariance(count, std::vector<double>(count));
  for (const std::vector<double>& recipe : inverse) {
    for (size_t i = 0; i < recipe.size(); ++i) subtract_multiple(covariance[i], -recipe[i], recipe);
  }
  std::vector<size_t> kept(count);
  std::iota(kept.begin(), kept.end(), 0);
  const auto gain = [&](size_t i) { return fit.weights[i] * fit.weights[i] / covariance[i][i]; };
  bool precise = true;
  while (precise && !kept.empty()) {
    const size_t weakest = *std::ranges::min_element(kept, {}, gain);
    const auto spare_rows = static_cast<double>(fit.rows.size() - kept.size() - 1);
    const double needed = std::max(kSquaredScoreOfNoise / spare_rows, least_gain);
    if (gain(weakest) >= needed * std::max(fit.unexplained, kNothingLeft)) break;
    fit.unexplained += gain(weakest);
    std::erase(kept, weakest);
    for (const size_t i : kept) {
      const double before = covariance[i][i];
      const double share = covariance[i][weakest] / covariance[weakest][weakest];
      fit.weights[i] -= share * fit.weights[weakest];
      subtract_multiple(covariance[i], share, covariance[weakest]);
      precise = precise && covariance[i][i] > 1e-8 * before;
    }
  }
  for (size_t& place : kept) place = fit.terms[place];
  fit.terms = std::move(kept);
  return fit.terms.size() < count;
}

}  // namespace

double dot_product(std::span<const double> first, std::span<const double> second) {
  constexpr size_t kLanes = 8;
  std::array<double, kLanes> sums{};
  size_t i = 0;
  for (; i + kLanes <= first.size(); i += kLanes) {
    for (size_t lane = 0; lane < kLanes; ++lane) sums[lane] += first[i + lane] * second[i + lane];
  }
  for (; i < first.size(); ++i) sums[0] += first[i] * second[i];
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

void subtract_multiple(std::span<double> to, double times, std::span<const double> from) {
  for (size_t i = 0; i < from.size(); ++i) to[i] -= times * from[i];
}

double LinearFit::residual(const TermSample& sample, size_t row) const {
  double left = sample.target[row] - intercept;
  for (size_t i = 0; i < terms.size(); ++i) left -= weights[i] * sample.terms[terms[i]][row];
  return left;
}

LinearFit fit_needed_terms(const TermSample& sample, std::span<const size_t> pool,
                           std::span<const size_t> rows, double least_gain) {
  LinearFit fit = with_filled_rows(sample, pool, rows);
  while (drop_weak_terms(fit, solve_weights(sample, fit), least_gain)) {
    fit = with_filled_rows(sample, fit.terms, rows);
  }
  return fit;
}

}  // namespace assay
