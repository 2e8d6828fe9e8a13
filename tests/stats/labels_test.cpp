#include "assay/stats/labels.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "assay/base/random.h"
#include "assay/stats/bootstrap.h"
#include "assay/stats/calibration.h"
#include "assay/stats/clustering.h"
#include "assay/stats/logistic.h"

namespace assay {

TEST(Labels, R2DoesNotDependOnTheUnitOrOverflow) {
  for (const double unit : {1e-300, 1.0, 4e307}) {
    const Labels labels = Labels::numeric(std::vector{-4 * unit, 0.0, 4 * unit});
    // Each end is predicted half way, which leaves a quarter of the variance.
    const std::vector<float> halves = {labels.amounts[0] / 2, 0, labels.amounts[2] / 2};
    EXPECT_DOUBLE_EQ(score_of(halves, labels), 0.75) << unit;
  }
  EXPECT_FALSE(Labels::numeric(std::vector{3.0, 3.0}).can_be_scored());
}

TEST(Labels, MacroAucIsTheMeanOverTheClassesThatOccur) {
  const std::vector<float> perfect_then_tied_then_absent = {9, 9, 0, 0, 1, 1, 1, 1, 5, 6, 7, 8};
  EXPECT_EQ(score_of(perfect_then_tied_then_absent, Labels::multiclass({0, 0, 1, 1}, 3)), 0.75);
}

TEST(DifferenceInterval, CoversTheTrueGapInR2) {
  // Of a sum of two equal parts, one explains half and both explain all.
  constexpr size_t kRows = 300;
  std::vector<uint32_t> units(kRows);
  std::iota(units.begin(), units.end(), 0);
  int covered = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed, "r2");
    Labels labels{.metric = Metric::kR2, .classes = std::vector<uint8_t>(kRows)};
    std::vector<float> half;
    for (size_t row = 0; row < kRows; ++row) {
      half.push_back(static_cast<float>(random.uniform() - 0.5));
      labels.amounts.push_back(half.back() + static_cast<float>(random.uniform() - 0.5));
    }
    const Interval interval = difference_interval(labels.amounts, half, labels, units, seed);
    covered += interval.low <= 0.5 && 0.5 <= interval.high ? 1 : 0;
    ASSERT_LT(interval.high - interval.low, 0.25);
  }
  EXPECT_GE(covered, 89);
}

RC_GTEST_PROP(CalibratedRates, FollowTheMaxMinFormula, (const std::vector<uint8_t>& numbers)) {
  std::vector<uint8_t> labels(numbers.size());
  std::ranges::transform(numbers, labels.begin(), [](uint8_t number) { return number % 2; });
  std::vector<float> scores(labels.size());
  std::iota(scores.begin(), scores.end(), 0);
  const std::vector<double> rates = calibrated_rates(scores, labels);
  for (size_t row = 0; row < labels.size(); ++row) {
    double expected = 0;
    for (size_t first = 0; first <= row; ++first) {
      double least = 1;
      double sum = 0;
      for (size_t last = first; last < labels.size(); ++last) {
        sum += labels[last];
        if (last >= row) least = std::min(least, sum / static_cast<double>(last - first + 1));
      }
      expected = std::max(expected, least);
    }
    RC_ASSERT(rates[row] == expected);
  }
}

TEST(Clustering, IsOneWhereGroupsAgreeAndIgnoresSingleRows) {
  const std::vector<uint32_t> groups = {0, 0, 1, 1, 2};
  EXPECT_EQ(measure_clustering(groups, 3, Labels::binary({0, 0, 1, 1, 0})).correlation, 1);
  EXPECT_EQ(measure_clustering(groups, 3, Labels::multiclass({2, 2, 1, 1, 0}, 3)).correlation, 1);
  const Clustering split = measure_clustering(groups, 3, Labels::binary({0, 1, 0, 1, 1}));
  EXPECT_DOUBLE_EQ(split.correlation, -0.5);
  EXPECT_EQ(split.repeats, 2);
}

TEST(Logistic, AgreesWithTheLibrary) {
  for (int step = -500; step <= 500; ++step) {
    const double x = step / 10.0;
    EXPECT_NEAR(logistic(x) * (1 + std::exp(-x)), 1, 1e-11);
    EXPECT_NEAR(portable_log(std::exp(x)), x, 1e-9);
  }
}

}  // namespace assay
