#pragma once

#include <deque>
#include <span>
#include <vector>

namespace assay {

double dot(std::span<const double> one, std::span<const double> other);

// The search directions of limited-memory BFGS (Nocedal, 1980).
class Lbfgs {
 public:
  // `inverse_curvatures` is a guess at one over the diagonal of the Hessian.
  // The cheaper a gradient is, in operations, the fewer steps are worth remembering.
  Lbfgs(std::vector<double> inverse_curvatures, size_t gradient_cost);

  // About twice what the loss can still fall by, going by the diagonal.
  double squared_size(std::span<const double> gradient) const;

  std::vector<double> direction(std::span<const double> gradient) const;

  // Remembers how a step changed the gradient.
  void learn(std::vector<double> step, std::vector<double> change);

 private:
  struct Pair {
    std::vector<double> step;
    std::vector<double> change;
    double curvature;
  };

  std::vector<double> inverse_curvatures_;
  size_t remembered_;
  std::deque<Pair> history_;
};

}  // namespace assay
