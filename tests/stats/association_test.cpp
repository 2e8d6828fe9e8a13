#include "assay/stats/association.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "assay/base/random.h"
#include "assay/stats/chance.h"
#include "assay/stats/shift.h"

namespace assay {
namespace {

// From `least` up to `count` - 1; -1 is a missing cell.
std::vector<int32_t> random_codes(Random& random, size_t rows, uint32_t count, int32_t least = 0) {
  std::vector<int32_t> codes(rows);
  for (int32_t& code : codes) {
    code = least + static_cast<int32_t>(random.below(count - static_cast<uint32_t>(least)));
  }
  return codes;
}

RC_GTEST_PROP(ClassSeparation, CountsThePairsInTheBetterDirection, (uint64_t seed)) {
  Random random(seed, "separation");
  const auto feature = random_codes(random, 60, 7, -1);
  const auto classes = random_codes(random, 60, 2);
  double wins = 0;
  double pairs = 0;
  for (size_t i = 0; i < 60; ++i) {
    for (size_t j = 0; j < 60; ++j) {
      if (classes[i] <= classes[j] || feature[i] < 0 || feature[j] < 0) continue;
      ++pairs;
      wins += (feature[i] > feature[j] ? 0.5 : 0) + (feature[i] >= feature[j] ? 0.5 : 0);
    }
  }
  const double score = class_separation({feature, 7}, {classes, 2}).score;
  RC_ASSERT(std::abs(score - std::max(wins, pairs - wins) / pairs) < 1e-12);
}

TEST(ClassSeparation, FindsTheOrderOfSeveralClasses) {
  const std::vector<int32_t> feature = {0, 1, 2, 3, 4, 5};
  const std::vector<int32_t> classes = {1, 1, 2, 2, 0, 0};
  EXPECT_EQ(class_separation({feature, 6}, {classes, 3}).score, 1);
}

// Whether the other rows of this row's category hold more positives than all other rows do.
bool others_call_it_positive(std::span<const int32_t> feature, std::span<const int32_t> classes,
                             size_t row) {
  const auto category = [&](size_t i) {
    return std::ranges::count(feature, feature[i]) == 1 ? -2 : feature[i];
  };
  int alike = 0;
  int alike_positives = 0;
  int positives = 0;
  for (size_t other = 0; other < feature.size(); ++other) {
    if (other == row) continue;
    positives += classes[other];
    if (category(other) != category(row)) continue;
    ++alike;
    alike_positives += classes[other];
  }
  return alike_positives * (std::ssize(feature) - 1) > int64_t{positives} * alike;
}

RC_GTEST_PROP(ClassLookup, EqualsLeavingEachRowOutInTurn, (uint64_t seed)) {
  Random random(seed, "lookup");
  const auto feature = random_codes(random, 40, 15, -1);
  auto classes = random_codes(random, 40, 2);
  double best = 0;
  for (int turn = 0; turn < 2; ++turn) {
    for (int32_t& label : classes) label = 1 - label;
    double score = 0;
    for (size_t row = 0; row < 40; ++row) {
      if (others_call_it_positive(feature, classes, row) != (classes[row] == 1)) continue;
      score += 0.5 / static_cast<double>(std::ranges::count(classes, classes[row]));
    }
    best = std::max(best, score);
  }
  RC_ASSERT(std::abs(class_lookup({feature, 15}, {classes, 2}).score - best) < 1e-8);
}

TEST(Lookups, GiveAnIdNoCredit) {
  Random random(1, "id");
  std::vector<int32_t> id(500);
  std::iota(id.begin(), id.end(), 0);
  EXPECT_EQ(class_lookup({id, 500}, {random_codes(random, 500, 3), 3}).strength, 0);
  EXPECT_EQ(rank_lookup({id, 500}, {id, 500}).strength, 0);
}

// The surprise promises p <= exp(-surprise), which is what keeps wide and tiny tables quiet.
TEST(Surprise, IsSeldomLargeByChance) {
  constexpr int kTrials = 1500;
  for (const auto measure : {class_separation, rank_correlation, class_lookup, rank_lookup}) {
    for (const uint32_t levels : {2U, 6U, 20U}) {
      Random random(levels, "null");
      int alarms = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        const size_t rows = 8 + random.below(40);
        const auto feature = random_codes(random, rows, levels);
        const auto target = random_codes(random, rows, 2);
        alarms += measure({feature, levels}, {target, 2}).surprise > std::log(100) ? 1 : 0;
      }
      EXPECT_LE(alarms, kTrials / 100) << levels << " levels";
    }
  }
}

TEST(Chance, AgreesWithExactCounts) {
  EXPECT_NEAR(log_factorial(10), std::log(3628800), 1e-6);
  EXPECT_NEAR(log_choose(52, 5), std::log(2598960), 1e-5);
  const std::vector<size_t> mississippi = {1, 4, 4, 2};
  EXPECT_NEAR(log_orderings(mississippi), std::log(34650), 1e-4);
  EXPECT_NEAR(binomial_surprise(6, 6, 0.1), std::log(1e6), 1e-9);
  EXPECT_EQ(binomial_surprise(1, 20, 0.1), 0);
  EXPECT_NEAR(auc_surprise(1, 3, 997), log_choose(1000, 3), 1e-9);
}

RC_GTEST_PROP(QuantileBins, KeepTheOrderAndTheMissingCells, (uint64_t seed)) {
  Random random(seed, "bins");
  auto codes = random_codes(random, 300, 100, -1);
  std::ranges::sort(codes);
  const std::vector<int32_t> bins = quantile_bins({codes, 100}, 10);
  RC_ASSERT(std::ranges::is_sorted(bins));
  RC_ASSERT(std::ranges::count(bins, -1) == std::ranges::count(codes, -1));
  for (int32_t bin = 0; bin < 10; ++bin)
    RC_ASSERT(std::abs(std::ranges::count(bins, bin) - 30) < 15);
}

TEST(PopulationShift, IsTheTextbookIndexOnLargeCounts) {
  std::vector<int32_t> bins(20'000, 0);
  std::fill_n(bins.begin(), 5000, -1);
  std::fill_n(bins.begin() + 10'000, 1000, -1);
  const Shift shift = population_shift({bins, 1}, 10'000);
  EXPECT_NEAR(shift.psi, 0.4 * std::log(5) + 0.4 * std::log(1.8), 1e-3);
  EXPECT_GT(shift.surprise, 100);
  EXPECT_LT(population_shift({std::span(bins).subspan(4998, 4), 1}, 2).surprise, 3);
}

}  // namespace
}  // namespace assay
