#include "assay/stats/shapley.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "assay/base/random.h"

namespace assay {
namespace {

// The worth of the coalition whose members are the set bits.
using Game = std::function<double(uint64_t)>;

std::vector<double> shapley_values(size_t players, const Game& game) {
  const ShapleyPlan plan(players, 0);
  std::vector<double> worths;
  for (const Coalition& coalition : plan.coalitions()) {
    uint64_t members = 0;
    for (size_t i = 0; i < players; ++i) members |= coalition[i] ? uint64_t{1} << i : 0;
    worths.push_back(game(members));
  }
  return plan.values(game(0), worths, game((uint64_t{1} << players) - 1));
}

}  // namespace

RC_GTEST_PROP(Shapley, IsTheWeightedSumOverSubsetsUpToFivePlayers, (uint64_t seed)) {
  const int players = *rc::gen::inRange(1, 6);
  const Game game = [&](uint64_t members) { return Random(seed, "game", members).uniform(); };
  const std::vector<double> values = shapley_values(players, game);
  for (int player = 0; player < players; ++player) {
    double expected = 0;
    for (uint64_t others = 0; others < uint64_t{1} << players; ++others) {
      if ((others >> player & 1) != 0) continue;
      const int size = std::popcount(others);
      expected += std::tgamma(size + 1) * std::tgamma(players - size) / std::tgamma(players + 1) *
                  (game(others | uint64_t{1} << player) - game(others));
    }
    RC_ASSERT(std::abs(values[player] - expected) < 1e-12);
  }
}

RC_GTEST_PROP(Shapley, SampledTwinsSplitTheirWorthAndIdlersGetNone, ()) {
  const size_t players = *rc::gen::inRange<size_t>(6, 60);
  const std::vector<double> values = shapley_values(players, [](uint64_t members) {
    return 0.5 + ((members & 0b101) != 0 ? 0.2 : 0) + ((members & 0b10) != 0 ? 0.05 : 0);
  });
  const std::vector<double> expected = {0.1, 0.05, 0.1};
  for (size_t i = 0; i < players; ++i) {
    RC_ASSERT(std::abs(values[i] - (i < expected.size() ? expected[i] : 0)) < 1e-12);
  }
  RC_ASSERT(ShapleyPlan(players, 0).coalitions().size() <= 120U);
}

}  // namespace assay
