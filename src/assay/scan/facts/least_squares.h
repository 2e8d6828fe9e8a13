#pragma once

// Small regressions whose sums run in a fixed order, so that every CPU gives the same bits.

#include <cstddef>
#include <span>
#include <vector>

namespace assay {

double dot_product(std::span<const double> first, std::span<const double> second);
// to -= times * from
void subtract_multiple(std::span<double> to, double times, std::span<const double> from);

// A few rows of a target and of the columns that may add up to it. NaN is an empty cell.
struct TermSample {
  std::vector<double> target{};
  std::vector<std::vector<double>> terms{};
};

struct LinearFit {
  std::vector<size_t> terms{};
  std::vector<double> weights{};
  double intercept = 0;
  double unexplained = 1;      // 1 - R squared.
  std::vector<size_t> rows{};  // Of the sample: those it was fitted to.

  double residual(const TermSample& sample, size_t row) const;
};

// Fits the target to `pool` on those of `rows` where all of it is filled, and drops the terms that
// add no more than noise would, or less than `least_gain` times what is left unexplained. A term
// that depends on earlier ones, or would leave too few rows, is passed over.
LinearFit fit_needed_terms(const TermSample& sample, std::span<const size_t> pool,
                           std::span<const size_t> rows, double least_gain = 0);

}  // namespace assay
