#include "assay/table/column.h"

#include <algorithm>
#include <map>

#include "assay/base/random.h"
#include "table/files.h"

namespace assay {
namespace {

TEST(Column, WritesCellsAsPeopleDo) {
  EXPECT_EQ(show(number_column("x", {-0.0, NAN, 9007199254740992.0})),
            "integer: 0||9007199254740992");
  EXPECT_EQ(show(number_column("x", {0.1, INFINITY})), "real: 0.1|inf");
  EXPECT_EQ(number_column("x", {1e18}).type(), ColumnType::kReal);
  EXPECT_EQ(show(Column("x", ColumnType::kTime, {0, 3661, -0.25})),
            "time: 1970-01-01|1970-01-01T01:01:01|1969-12-31T23:59:59.75");
}

TEST(Column, BothZerosAreOneCellAndSoAreAllEmptyOnes) {
  const Column numbers = number_column("x", {0.0, -0.0, NAN, -NAN, 5e-324});
  EXPECT_TRUE(numbers.same_cell(0, 1));
  EXPECT_TRUE(numbers.same_cell(2, 3));
  EXPECT_FALSE(numbers.same_cell(0, 2));
  EXPECT_FALSE(numbers.same_cell(2, 4));
  const Column text = text_column("x", Cells{"a", "", "a", ""});
  EXPECT_TRUE(text.same_cell(0, 2));
  EXPECT_TRUE(text.same_cell(1, 3));
  EXPECT_FALSE(text.same_cell(0, 1));
}

TEST(Column, TakeDropsUnusedLevels) {
  const Column taken =
      text_column("x", Cells{"c", "a", "", "b"}).take(std::vector<Row>{3, 2, 0, 3});
  EXPECT_EQ(show(taken), "text: b||c|b");
  EXPECT_TRUE(std::ranges::equal(taken.levels(), Cells{"b", "c"}));
}

TEST(Column, LevelsAreInByteOrder) {
  Random random(1, "levels");
  Cells cells(3000);
  for (std::string& cell : cells) {
    cell = std::string(random.below(3) * size_t{35}, 'p');
    for (uint32_t left = 1 + random.below(9); left > 0; --left) cell += "\0ab\xC3"[random.below(4)];
  }
  const Column column = text_column("x", cells);
  for (size_t row = 0; row < cells.size(); ++row) ASSERT_EQ(column.text(row), cells[row]);
  EXPECT_EQ(std::ranges::adjacent_find(column.levels(), std::greater_equal()),
            column.levels().end());
}

void expect_distinct_as_a_map_has_them(const std::vector<double>& values) {
  std::map<double, Row> first_rows;
  for (Row row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) first_rows.emplace(values[row], row);
  }
  const Distinct distinct = distinct_values(number_column("x", values));
  std::vector<Row> expected;
  expected.reserve(first_rows.size());
  for (const auto& [value, row] : first_rows) expected.push_back(row);
  ASSERT_EQ(distinct.first_rows, expected);
  for (size_t row = 0; row < values.size(); ++row) {
    const int32_t code = distinct.codes[row];
    ASSERT_TRUE(code < 0 ? std::isnan(values[row]) : values[expected[code]] == values[row]);
  }
}

TEST(DistinctValues, AgreeWithAnOrderedMap) {
  Random random(2, "distinct");
  for (const uint32_t spread : {3U, 900U, 1U << 30}) {
    // Steps of one bit tie in the leading bits that the sort sees.
    for (const double step : {1.0, -0.37, 0x1p-52}) {
      std::vector<double> values{0.0, -0.0, NAN, 4096};
      while (values.size() < 2000) values.push_back(1 + step * random.below(spread));
      expect_distinct_as_a_map_has_them(values);
      values.insert(values.end(), {HUGE_VAL, -HUGE_VAL});
      expect_distinct_as_a_map_has_them(values);
    }
  }
}

TEST(DistinctValues, OfTextAreItsLevels) {
  const Distinct distinct = distinct_values(text_column("x", Cells{"b", "", "a", "b"}));
  EXPECT_THAT(distinct.codes, ElementsAre(1, -1, 0, 1));
  EXPECT_THAT(distinct.first_rows, ElementsAre(2, 0));
}

TEST(Table, FindsColumnsAndKeepsRows) {
  Table table = load("a,b\n1,x\n2,y\n3,z\n").table;
  EXPECT_EQ(table.find("b"), 1);
  EXPECT_EQ(table.find("B"), std::nullopt);
  const Table kept = std::move(table).keep(std::vector<Row>{2, 0});
  EXPECT_EQ(show(kept.column(0)), "integer: 3|1");
  EXPECT_EQ(show(kept.column(1)), "text: z|x");
}

}  // namespace
}  // namespace assay
