#include "assay/learn/linear.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "assay/learn/lbfgs.h"
#include "assay/learn/linear_design.h"
#include "assay/learn/linear_loss.h"
#include "assay/learn/linear_simd.h"
#include "assay/learn/logistic_loss_simd.h"
#include "assay/learn/shards.h"

namespace assay {
namespace {

// Weights, gradients and directions hold one run of design.width() numbers for each margin.
class LinearFit {
 public:
  LinearFit(std::span<const LinearTerm* const> terms, const Labels& train, size_t test_rows,
            const LinearSettings& settings)
      : layout_{train.size(), test_rows},
        metric_(train.metric),
        settings_(settings),
        design_(terms, layout_),
        loss_(train, settings.balances_classes),
        weights_(loss_.margin_count() * design_.width()),
        margins_(loss_.margin_count() * layout_.test_begin()),
        shifts_(margins_.size()),
        trial_(margins_.size()),
        errors_(margins_.size()) {
    for (size_t k = 0; k < loss_.margin_count(); ++k)
      weights_[k * design_.width()] = loss_.prior(k);
  }

  void solve(const BeforeStep& before_iteration) {
    // The usual solvers of least squares are exact, and so find a leak that is a small difference
    // of large columns.
    const double tolerance =
        settings_.tolerance * (metric_ == Metric::kR2 ? 0.01 : 3) * loss_.error_unit();
    const double small_enough = static_cast<double>(layout_.train) * tolerance * tolerance;
    Lbfgs lbfgs(inverse_curvatures(), pass_cost());
    multiply(weights_, 0, margins_);
    loss_.write_errors(margins_, errors_);
    std::vector<double> gradient = present_gradient();
    for (size_t i = 0; i < settings_.most_iterations; ++i) {
      if (lbfgs.squared_size(gradient) <= small_enough) return;
      threads_ = before_iteration();
      std::vector<double> step = lbfgs.direction(gradient);
      const double length = search_line(step, dot(step, gradient));
      if (length == 0) return;
      margins_.swap(trial_);
      for (size_t j = 0; j < step.size(); ++j) weights_[j] += step[j] *= length;
      std::vector<double> change = std::exchange(gradient, present_gradient());
      std::ranges::transform(gradient, change, change.begin(), std::minus());
      lbfgs.learn(std::move(step), std::move(change));
    }
  }

  std::vector<float> predict(size_t outputs) const {
    const size_t padded = layout_.size() - layout_.test_begin();
    std::vector<float> margins(loss_.margin_count() * padded);
    multiply(weights_, layout_.test_begin(), margins);
    if (metric_ == Metric::kMacroAuc) write_softmax(margins, padded, margins);
    std::vector<float> predictions;
    for (size_t output = 0; output < outputs; ++output) {
      const std::span own = std::span(margins).subspan(output * padded, layout_.test);
      predictions.insert(predictions.end(), own.begin(), own.end());
    }
    return predictions;
  }

 private:
  template <class Items>
  auto run_of(Items& items, size_t margin) const {
    const size_t size = items.size() / loss_.margin_count();
    return std::span(items).subspan(margin * size, size);
  }

  size_t pass_cost() const { return margins_.size() * design_.term_count(); }

  // The passes of different classes do not touch each other, so threads may share them out.
  template <class Pass>
  void for_each_margin(const Pass& pass) const {
    const Shards shards(std::min(threads_, loss_.margin_count()), pass_cost());
    shards.run(loss_.margin_count(), [&](size_t /*shard*/, size_t begin, size_t end) {
      for (size_t k = begin; k < end; ++k) pass(k);
    });
  }

  void multiply(std::span<const double> weights, size_t first_row, std::span<float> margins) const {
    for_each_margin(
        [&](size_t k) { design_.multiply(run_of(weights, k), first_row, run_of(margins, k)); });
  }

  std::vector<double> inverse_curvatures() const {
    std::vector<double> inverses;
    for (size_t k = 0; k < loss_.margin_count(); ++k) {
      const double of_all_rows = loss_.curvature(k) * static_cast<double>(layout_.train);
      inverses.push_back(1 / of_all_rows);
      for (const double variance : design_.variances().subspan(1)) {
        inverses.push_back(variance > 0 ? 1 / (of_all_rows * variance + settings_.l2) : 0);
      }
    }
    return inverses;
  }

  std::vector<double> present_gradient() const {
    std::vector<double> gradient(weights_.size());
    for_each_margin([&](size_t k) {
      const std::span own = run_of(gradient, k);
      const std::span weights = run_of(weights_, k);
      design_.correlate(run_of(errors_, k), own);
      for (size_t j = 1; j < own.size(); ++j) own[j] += settings_.l2 * weights[j];
    });
    return gradient;
  }

  // Intercepts are not penalised.
  double penalised_dot(std::span<const double> one, std::span<const double> other) const {
    double sum = 0;
    for (size_t k = 0; k < loss_.margin_count(); ++k) {
      sum += dot(run_of(one, k).subspan(1), run_of(other, k).subspan(1));
    }
    return settings_.l2 * sum;
  }

  // Finds how far along `way` the loss has nearly stopped falling, and leaves the margins and
  // errors of that point in trial_ and errors_. Margins move in a straight line, so a trial costs
  // no pass over the columns. Zero: rounding hides any further fall.
  double search_line(std::span<const double> way, double first_slope) {
    constexpr size_t kMostTrials = 30;
    if (first_slope >= 0) return 0;
    const double flat_enough = -first_slope * (metric_ == Metric::kR2 ? 0.01 : 0.2);
    multiply(way, 0, shifts_);
    const double penalty_slope = penalised_dot(weights_, way);
    const double penalty_curve = penalised_dot(way, way);
    struct Point {
      double length;
      double slope;
    };
    Point falling{0, first_slope};
    Point rising{0, 0};
    double length = 1;
    for (size_t trial = 0; trial < kMostTrials; ++trial) {
      add_multiple(margins_.data(), static_cast<float>(length), shifts_.data(), trial_);
      loss_.write_errors(trial_, errors_);
      const Point here{
          length, dot_product(errors_, shifts_.data()) + penalty_slope + length * penalty_curve};
      if (std::abs(here.slope) <= flat_enough) return length;
      const Point before = std::exchange(here.slope < 0 ? falling : rising, here);
      if (rising.length == 0) {
        const double rise = std::max(here.slope - before.slope, -here.slope / 10);
        length -= here.slope * (here.length - before.length) / rise;
      } else {
        const double part = std::clamp(falling.slope / (falling.slope - rising.slope), 0.1, 0.9);
        length = falling.length + part * (rising.length - falling.length);
      }
    }
    return 0;
  }

  RowLayout layout_;
  Metric metric_;
  size_t threads_ = 1;
  LinearSettings settings_;
  LinearDesign design_;
  LinearLoss loss_;
  std::vector<double> weights_;
  AlignedVector<float> margins_;
  AlignedVector<float> shifts_;  // What a step of length 1 adds to the margins.
  AlignedVector<float> trial_;
  AlignedVector<float> errors_;
};

}  // namespace

std::vector<float> fit_linear(std::span<const LinearTerm* const> terms, const Labels& train,
                              size_t test_rows, const LinearSettings& settings,
                              const BeforeStep& before_iteration) {
  LinearFit fit(terms, train, test_rows, settings);
  if (!terms.empty()) fit.solve(before_iteration);
  return fit.predict(train.outputs);
}

}  // namespace assay
