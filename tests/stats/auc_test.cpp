#include "assay/stats/auc.h"

#include <cmath>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "assay/base/random.h"
#include "assay/stats/bootstrap.h"
#include "assay/stats/quantile.h"

namespace assay {
namespace {

struct TwoScorings {
  std::vector<float> first;
  std::vector<float> second;
  std::vector<uint8_t> labels;
  std::vector<uint32_t> units;
};

// Each of `units` rows stands `copies` times, under one unit number. The numbers have gaps.
TwoScorings two_scorings(uint32_t units, size_t copies) {
  Random random(1, "scorings");
  TwoScorings rows;
  for (uint32_t unit = 0; unit < units; ++unit) {
    const uint32_t label = random.below(2);
    const uint32_t shared = random.below(10);
    rows.first.insert(rows.first.end(), copies, static_cast<float>(shared + 4 * label));
    rows.second.insert(rows.second.end(), copies,
                       static_cast<float>(shared + random.below(3) + 2 * label));
    rows.labels.insert(rows.labels.end(), copies, static_cast<uint8_t>(label));
    rows.units.insert(rows.units.end(), copies, 3 * unit);
  }
  return rows;
}

Interval interval_of(const TwoScorings& rows) {
  return difference_interval(rows.first, rows.second, Labels::binary(rows.labels), rows.units, 0);
}

}  // namespace

RC_GTEST_PROP(Auc, EqualsTheCountOverAllPairs, (const std::vector<std::pair<int8_t, bool>>& rows)) {
  std::vector<float> scores;
  std::vector<uint8_t> labels;
  for (const auto& [score, label] : rows) {
    // Few values, so many ties, and zeros of both signs.
    scores.push_back(std::trunc(static_cast<float>(score) / 20) / 3);
    labels.push_back(label ? 1 : 0);
  }
  double wins = 0;
  double pairs = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0; j < rows.size(); ++j) {
      if (labels[i] <= labels[j]) continue;
      pairs += 1;
      wins += (scores[i] > scores[j] ? 0.5 : 0) + (scores[i] >= scores[j] ? 0.5 : 0);
    }
  }
  const double auc = roc_auc(scores, labels);
  RC_ASSERT((pairs == 0 ? std::isnan(auc) : auc == wins / pairs));
}

TEST(Bootstrap, AgreesWithResamplingRowByRow) {
  constexpr uint32_t kRows = 400;
  const TwoScorings rows = two_scorings(kRows, 1);
  Random random(2, "plain bootstrap");
  std::vector<double> differences(2000);
  for (double& difference : differences) {
    TwoScorings drawn;
    for (uint32_t i = 0; i < kRows; ++i) {
      const uint32_t row = random.below(kRows);
      drawn.first.push_back(rows.first[row]);
      drawn.second.push_back(rows.second[row]);
      drawn.labels.push_back(rows.labels[row]);
    }
    difference = roc_auc(drawn.first, drawn.labels) - roc_auc(drawn.second, drawn.labels);
  }
  std::ranges::sort(differences);
  const double low = quantile(differences, 0.025);
  const double high = quantile(differences, 0.975);
  const Interval interval = interval_of(rows);
  EXPECT_NEAR(interval.low, low, 0.08 * (high - low));
  EXPECT_NEAR(interval.high, high, 0.08 * (high - low));
}

TEST(Bootstrap, CoversTheTrueDifferenceWithCorrelatedRows) {
  const auto draw = [](uint32_t entities, Random random) {
    TwoScorings rows;
    for (uint32_t entity = 0; entity < entities; ++entity) {
      const double rate = random.uniform();
      const double first_bias = random.uniform();
      for (int row = 0; row < 4; ++row) {
        const uint8_t label = random.uniform() < rate ? 1 : 0;
        rows.first.push_back(static_cast<float>(0.6 * label + first_bias + random.uniform()));
        rows.second.push_back(static_cast<float>(rate + random.uniform()));
        rows.labels.push_back(label);
        rows.units.push_back(entity);
      }
    }
    return rows;
  };
  const TwoScorings all = draw(100'000, Random(0, "population"));
  const double truth = roc_auc(all.first, all.labels) - roc_auc(all.second, all.labels);
  int covered = 0;
  for (uint64_t sample = 0; sample < 600; ++sample) {
    const Interval interval = interval_of(draw(40, Random(0, "sample", sample)));
    covered += interval.low <= truth && truth <= interval.high ? 1 : 0;
  }
  // 570 are expected, give or take 5.
  EXPECT_NEAR(covered, 570, 14);
}

TEST(Bootstrap, RepeatingAnEntitysRowsAddsNoCertainty) {
  const Interval once = interval_of(two_scorings(100, 1));
  const Interval repeated = interval_of(two_scorings(100, 9));
  EXPECT_GT(once.high - once.low, 0.02);
  EXPECT_DOUBLE_EQ(repeated.low, once.low);
  EXPECT_DOUBLE_EQ(repeated.high, once.high);
}

}  // namespace assay
