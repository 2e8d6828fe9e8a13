#include "assay/stats/folds.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace assay {
namespace {

std::vector<size_t> cut_equal_periods(size_t count, ClassCounts each) {
  return cut_periods(std::vector(count, each), 5, 3, {});
}

ClassCounts total_of(std::span<const ClassCounts> periods) {
  ClassCounts total;
  for (const ClassCounts& period : periods) {
    total = {total.negatives + period.negatives, total.positives + period.positives};
  }
  return total;
}

// By trying every start for the last block.
size_t most_blocks(std::span<const ClassCounts> periods) {
  std::vector<size_t> most(periods.size() + 1);
  for (size_t end = 1; end <= periods.size(); ++end) {
    for (size_t begin = 0; begin < end; ++begin) {
      if ((begin == 0 || most[begin] > 0) &&
          FoldMinimums().met_by(total_of(periods.subspan(begin, end - begin)))) {
        most[end] = std::max(most[end], most[begin] + 1);
      }
    }
  }
  return most.back();
}

}  // namespace

TEST(CutPeriods, RoundsEvenlySpacedPointsAsNumPyDoes) {
  // numpy.unique(numpy.linspace(0, n, 7).round())
  EXPECT_THAT(cut_equal_periods(8, {100, 100}), testing::ElementsAre(0, 1, 3, 4, 5, 7, 8));
  EXPECT_THAT(cut_equal_periods(15, {100, 100}), testing::ElementsAre(0, 2, 5, 8, 10, 12, 15));
  EXPECT_THAT(cut_equal_periods(4, {100, 100}), testing::ElementsAre(0, 1, 2, 3, 4));
}

TEST(CutPeriods, TakesFewerLargerFoldsBeforeGivingUp) {
  EXPECT_THAT(cut_equal_periods(24, {50, 4}), testing::ElementsAre(0, 6, 12, 18, 24));
  EXPECT_LT(cut_equal_periods(24, {50, 3}).size(), 5);
}

RC_GTEST_PROP(CutPeriods, GivesSufficientBlocksWheneverThereAreAny, ()) {
  std::vector<ClassCounts> periods(*rc::gen::inRange(0, 40));
  for (ClassCounts& period : periods) {
    period = {*rc::gen::element<size_t>(0, 10, 60, 300), *rc::gen::element<size_t>(0, 1, 8, 30)};
  }
  const std::vector<size_t> edges = cut_periods(periods, 5, 3, {});
  RC_ASSERT((edges.size() >= 5) == (most_blocks(periods) >= 4));
  RC_ASSERT(edges.size() <= 7U);
  if (!edges.empty()) RC_ASSERT(edges.front() == 0U && edges.back() == periods.size());
  for (size_t i = 1; i < edges.size(); ++i) {
    RC_ASSERT(FoldMinimums().met_by(
        total_of(std::span(periods).subspan(edges[i - 1], edges[i] - edges[i - 1]))));
  }
}

RC_GTEST_PROP(DealGroups, SpreadsEachClassOfSingleRowsEvenly, (uint64_t seed)) {
  const auto classes = *rc::gen::container<std::vector<uint8_t>>(rc::gen::inRange<uint8_t>(0, 4));
  std::vector<uint32_t> rows(classes.size());
  std::iota(rows.begin(), rows.end(), 0);
  const std::vector<uint8_t> part_of = deal_groups(rows, rows.size(), classes, 5, seed);
  std::vector counts(4, std::vector<size_t>(5));
  for (const uint32_t row : rows) ++counts[classes[row]][part_of[row]];
  for (const std::vector<size_t>& parts : counts) {
    RC_ASSERT(std::ranges::max(parts) <= std::ranges::min(parts) + 1);
  }
}

TEST(DealGroups, BalancesGroupsOfUnequalSizeAndDependsOnTheSeed) {
  std::vector<uint32_t> group_of;
  std::vector<uint8_t> classes;
  for (uint32_t group = 0; group < 300; ++group) {
    classes.insert(classes.end(), 1 + group % 17, 0);
    classes.insert(classes.end(), group % 10 == 0 ? group % 7 : 0, 1);
    group_of.resize(classes.size(), group);
  }
  const std::vector<uint8_t> part_of = deal_groups(group_of, 300, classes, 5, 0);
  std::vector<ClassCounts> parts(5);
  for (size_t row = 0; row < classes.size(); ++row) parts[part_of[group_of[row]]].add(classes[row]);
  const ClassCounts total = total_of(parts);
  for (const ClassCounts& part : parts) {
    EXPECT_NEAR(part.positives, total.positives / 5.0, 2);
    EXPECT_NEAR(part.negatives, total.negatives / 5.0, 5);
  }
  EXPECT_NE(part_of, deal_groups(group_of, 300, classes, 5, 1));
}

}  // namespace assay
