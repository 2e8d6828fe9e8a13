#include "assay/stats/chance.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace assay {

// Stirling's series; std::lgamma writes to a global and so cannot be called from two threads.
double log_factorial(size_t n) {
  if (n < 2) return 0;
  const auto x = static_cast<double>(n);
  return x * std::log(x) - x + std::log(2 * std::numbers::pi * x) / 2 + 1 / (12 * x) -
         1 / (360 * x * x * x);
}

double log_choose(size_t n, size_t k) {
  return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

double log_orderings(std::span<const size_t> counts) {
  size_t total = 0;
  double within_ties = 0;
  for (const size_t count : counts) {
    total += count;
    within_ties += log_factorial(count);
  }
  return log_factorial(total) - within_ties;
}

double surprise_needed(size_t tests, double alarm_rate) {
  return std::log(static_cast<double>(std::max<size_t>(tests, 1)) / alarm_rate);
}

double binomial_surprise(size_t hits, size_t trials, double rate) {
  const auto seen = static_cast<double>(hits);
  const auto all = static_cast<double>(trials);
  if (seen <= rate * all) return 0;
  const double misses = all - seen;
  return seen * std::log(seen / (rate * all)) +
         (hits < trials ? misses * std::log(misses / ((1 - rate) * all)) : 0);
}

double chi_squared_surprise(double statistic, size_t degrees) {
  const auto mean = static_cast<double>(degrees);
  if (degrees == 0 || statistic <= mean) return 0;
  return (statistic - mean - mean * std::log(statistic / mean)) / 2;
}

}  // namespace assay
