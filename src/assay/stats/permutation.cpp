#include "assay/stats/permutation.h"

#include <algorithm>
#include <vector>

#include "assay/stats/quantile.h"

namespace assay {
namespace {

constexpr double kSignificance = 0.01;
constexpr double kSmallestSpread = 1e-4;

std::vector<double> ascending(std::span<const double> draws) {
  std::vector<double> sorted(draws.begin(), draws.end());
  std::ranges::sort(sorted);
  return sorted;
}

// A lower bound on the final interquartile range. It spans at least 49 gaps between neighbouring
// draws, and each draw to come can take the place of one.
double smallest_final_spread(std::span<const double> sorted) {
  const size_t to_come = PermutationResult::kDraws - sorted.size();
  const size_t all_gaps = PermutationResult::kDraws / 2 - 1;
  if (to_come >= all_gaps) return kSmallestSpread;
  const size_t gaps = all_gaps - to_come;
  double spread = sorted.back() - sorted.front();
  for (size_t i = gaps; i < sorted.size(); ++i) {
    spread = std::min(spread, sorted[i] - sorted[i - gaps]);
  }
  return std::max(spread, kSmallestSpread);
}

}  // namespace

bool can_still_confirm(double observed, std::span<const double> draws) {
  const std::vector<double> sorted = ascending(draws);
  // One such draw makes p at least 2 / 101.
  if (!sorted.empty() && sorted.back() >= observed) return false;
  // The final 99th percentile is at least the second largest draw.
  return sorted.size() < 2 || observed - sorted[sorted.size() - 2] >= smallest_final_spread(sorted);
}

PermutationResult judge_draws(double observed, std::span<const double> draws, bool stopped) {
  const std::vector<double> sorted = ascending(draws);
  const auto count = static_cast<double>(sorted.size());
  const auto reached =
      static_cast<double>(sorted.end() - std::ranges::lower_bound(sorted, observed));
  const double spread = std::max(quantile(sorted, 0.75) - quantile(sorted, 0.25), kSmallestSpread);
  PermutationResult result;
  result.p_value = stopped && reached > 0 ? 1 / count : (1 + reached) / (count + 1);
  result.nsl = (observed - quantile(sorted, 0.99)) / spread;
  result.confirmed = !stopped && result.p_value < kSignificance && result.nsl >= 1;
  return result;
}

}  // namespace assay
