#pragma once

#include <span>

namespace assay {

// A permutation test of "the observed statistic is no larger than the draws of its null".
struct PermutationResult {
  static constexpr size_t kDraws = 100;

  double p_value = 1;
  // The distance from the draws' 99th percentile up to the observed value, in interquartile ranges.
  double nsl = 0;
  bool confirmed = false;
};

// Whether draws still to come could confirm. Stopping when they cannot changes no verdict.
bool can_still_confirm(double observed, std::span<const double> draws);

// `draws` is all kDraws, or in draw order up to the first at which can_still_confirm is false. For
// a test stopped by a draw at or above the observed value, p is 1 / draws (Besag and Clifford,
// 1991); for one stopped before any, it is the largest value that this could still have taken.
PermutationResult judge_draws(double observed, std::span<const double> draws, bool stopped);

}  // namespace assay
