#pragma once

// How unlikely a result is by chance alone, as its surprise: minus the logarithm of a bound on the
// p-value. A surprise is compared with a threshold and never printed, since it goes through libm.

#include <cstddef>
#include <span>

namespace assay {

double log_factorial(size_t n);
double log_choose(size_t n, size_t k);

// Of the number of distinct orders of a column whose values occur `counts` times.
double log_orderings(std::span<const size_t> counts);

// The surprise that keeps the chance of any false alarm among `tests` tests below `alarm_rate`.
double surprise_needed(size_t tests, double alarm_rate);

// Of `hits` or more in `trials`, each with probability `rate` (Chernoff's bound).
double binomial_surprise(size_t hits, size_t trials, double rate);

// Of a chi-squared statistic this large (Chernoff's bound).
double chi_squared_surprise(double statistic, size_t degrees);

}  // namespace assay
