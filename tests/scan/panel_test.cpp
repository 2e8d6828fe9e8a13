#include "assay/scan/panel/panel.h"

#include <algorithm>
#include <numeric>

#include <gtest/gtest.h>

#include "assay/contract/bind.h"
#include "assay/scan/panel/formula.h"
#include "assay/scan/panel/sieve.h"

namespace assay {
namespace {

// Entity 1 lacks period 3, and its last row has no label.
Dataset shuffled_panel() {
  return bind_contract(
      Table({number_column("id", {2, 1, 1, 2, 1}), number_column("t", {3, 4, 1, 2, 2}),
             number_column("x", {50, 30, 10, 40, 20}), number_column("y", {0, kNoValue, 1, 1, 0})}),
      {.target = Declared{"y", "test"},
       .entity = Declared{"id", "test"},
       .time = Declared{"t", "test"}});
}

TEST(Panel, OrdersEveryRowOfTheHistory) {
  const Dataset data = shuffled_panel();
  const Panel panel(data, true);
  EXPECT_TRUE(std::ranges::equal(panel.joined(), std::vector<Row>{2, 4, 1, 3, 0}));
  EXPECT_EQ(panel.count(), 2);
  EXPECT_FALSE(panel.is_regular());
}

TEST(Formula, StepsOverAGapByRowButNotByPeriod) {
  const Dataset data = shuffled_panel();
  const Panel panel(data, true);
  const Series x(panel.table().column(2), Series::Role::kFeature);
  Formula shift{Formula::Kind::kShift, 1, 1};
  const Place place{panel.line(0), 1};
  EXPECT_EQ(evaluate(shift, x, panel, place).value, 30);
  shift.by_period = true;
  EXPECT_FALSE(evaluate(shift, x, panel, place).known());
  shift.to = 2;
  EXPECT_EQ(evaluate(shift, x, panel, place).value, 30);
}

TEST(Precision, IsThatOfTheRoundedCellsBesideAFilledInMean) {
  const Column column = number_column("x", {1.25, 3.17, 9.5, 4.123456, 8.01, 2.33, 4.123456, 7.77});
  EXPECT_NEAR(precision_of(column).absolute, 0.005, 1e-6);
}

TEST(Sieve, NeverLosesAColumnThatAgrees) {
  constexpr size_t kRows = 12;
  constexpr size_t kColumns = 3 * CellIndex::kMostWithoutIndex;
  Random random(1, "test");
  std::vector<Column> columns;
  for (size_t i = 0; i < kColumns; ++i) {
    std::vector<double> cells(kRows);
    for (double& cell : cells) cell = i % 2 == 0 ? random.below(2) : random.below(500) / 100.0;
    columns.push_back(number_column("x", std::move(cells)));
  }
  std::vector<Series> series;
  series.reserve(kColumns);
  std::vector<const Series*> indexed(kColumns);
  for (size_t i = 0; i < kColumns; ++i)
    indexed[i] = &series.emplace_back(columns[i], Series::Role::kSuspect);
  std::vector<Row> rows(kRows);
  std::iota(rows.begin(), rows.end(), 0);
  const CellIndex index(indexed, rows);
  Sieve sieve(index);
  for (const Series& one : series) {
    sieve.reset();
    for (const Row row : rows) sieve.keep(row, {one[row] + 0.9 * one.tolerance(one[row])});
    EXPECT_EQ(std::ranges::count(sieve.left(), &one), 1);
    EXPECT_LT(sieve.left().size(), 5);
  }
}

}  // namespace
}  // namespace assay
