#include "assay/stats/permutation.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include "assay/base/random.h"

namespace assay {
namespace {

std::vector<double> bell_shaped_draws(Random& random) {
  std::vector<double> draws(PermutationResult::kDraws);
  for (double& draw : draws) draw = random.uniform() + random.uniform() + random.uniform();
  return draws;
}

struct Sequential {
  size_t draws;
  PermutationResult result;
};

Sequential stop_early(double observed, std::span<const double> draws) {
  size_t used = 1;
  while (used < draws.size() && can_still_confirm(observed, draws.first(used))) ++used;
  const bool stopped = !can_still_confirm(observed, draws.first(used));
  return {used, judge_draws(observed, draws.first(used), stopped)};
}

}  // namespace

TEST(Permutation, FollowsTheFormulas) {
  std::vector<double> draws(100);
  std::iota(draws.begin(), draws.end(), 0);
  // The quartiles are 24.75 and 74.25, and the 99th percentile is 98.01.
  const PermutationResult far = judge_draws(197.01, draws, false);
  EXPECT_DOUBLE_EQ(far.p_value, 1.0 / 101);
  EXPECT_DOUBLE_EQ(far.nsl, 2);
  EXPECT_TRUE(far.confirmed);
  EXPECT_FALSE(judge_draws(147, draws, false).confirmed);
  EXPECT_DOUBLE_EQ(judge_draws(90, draws, false).p_value, 11.0 / 101);
  EXPECT_DOUBLE_EQ(judge_draws(0.001, std::vector<double>(100), false).nsl, 10);
}

TEST(Permutation, StoppingEarlyNeverChangesTheVerdict) {
  Random random(0, "stopping");
  int confirmed = 0;
  int stopped_by_spread = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const std::vector<double> draws = bell_shaped_draws(random);
    const double observed = 2.5 + random.uniform();
    const PermutationResult full = judge_draws(observed, draws, false);
    const Sequential early = stop_early(observed, draws);
    EXPECT_EQ(early.result.confirmed, full.confirmed);
    confirmed += full.confirmed ? 1 : 0;
    stopped_by_spread += early.draws < draws.size() && full.p_value < 0.01 ? 1 : 0;
  }
  EXPECT_GT(confirmed, 20);
  EXPECT_GT(stopped_by_spread, 20);
}

TEST(Permutation, TheSequentialPValueIsValidAndCheap) {
  constexpr int kTrials = 4000;
  Random random(0, "validity");
  std::vector<double> p_values;
  size_t draws = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const double observed = bell_shaped_draws(random).front();
    const Sequential early = stop_early(observed, bell_shaped_draws(random));
    p_values.push_back(early.result.p_value);
    draws += early.draws;
  }
  for (const double level : {0.01, 0.05, 0.2, 0.5}) {
    const auto below = std::ranges::count_if(p_values, [&](double p) { return p <= level; });
    EXPECT_LT(below, kTrials * level + 3 * std::sqrt(kTrials * level)) << level;
  }
  EXPECT_LT(draws, 6 * kTrials);
}

}  // namespace assay
