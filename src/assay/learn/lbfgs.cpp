#include "assay/learn/lbfgs.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace assay {
namespace {

constexpr size_t kMostRemembered = 100;

void add_times(double factor, std::span<const double> values, std::span<double> sums) {
  for (size_t i = 0; i < sums.size(); ++i) sums[i] += factor * values[i];
}

}  // namespace

double dot(std::span<const double> one, std::span<const double> other) {
  std::array<double, 8> sums{};
  size_t i = 0;
  for (; i + sums.size() <= one.size(); i += sums.size()) {
    for (size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += one[i + lane] * other[i + lane];
  }
  for (; i < one.size(); ++i) sums[0] += one[i] * other[i];
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

Lbfgs::Lbfgs(std::vector<double> inverse_curvatures, size_t gradient_cost)
    : inverse_curvatures_(std::move(inverse_curvatures)),
      remembered_(std::clamp<size_t>(gradient_cost / (16 * inverse_curvatures_.size()), 10,
                                     kMostRemembered)) {}

double Lbfgs::squared_size(std::span<const double> gradient) const {
  double size = 0;
  for (size_t i = 0; i < gradient.size(); ++i) {
    size += gradient[i] * gradient[i] * inverse_curvatures_[i];
  }
  return size;
}

std::vector<double> Lbfgs::direction(std::span<const double> gradient) const {
  std::vector<double> way(gradient.size());
  add_times(-1, gradient, way);
  std::array<double, kMostRemembered> along{};
  for (size_t i = history_.size(); i-- > 0;) {
    along[i] = dot(history_[i].step, way) / history_[i].curvature;
    add_times(-along[i], history_[i].change, way);
  }
  const double scale =
      history_.empty() ? 1 : history_.back().curvature / squared_size(history_.back().change);
  for (size_t i = 0; i < way.size(); ++i) way[i] *= scale * inverse_curvatures_[i];
  for (size_t i = 0; i < history_.size(); ++i) {
    const Pair& pair = history_[i];
    add_times(along[i] - dot(pair.change, way) / pair.curvature, pair.step, way);
  }
  return way;
}

void Lbfgs::learn(std::vector<double> step, std::vector<double> change) {
  const double curvature = dot(step, change);
  if (curvature <= 0) return;  // Only rounding can do that to a convex loss.
  if (history_.size() == remembered_) history_.pop_front();
  history_.push_back({std::move(step), std::move(change), curvature});
}

}  // namespace assay
