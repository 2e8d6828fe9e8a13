#include "assay/table/cells/number.h"

#include <cmath>
#include <cstdlib>

#include "assay/base/random.h"
#include "table/files.h"

namespace assay {
namespace {

double value_or_nan(std::string_view text, char decimal = '.') {
  return parse_number(text, decimal).value_or(Number{NAN}).value;
}

TEST(Numbers, AreTheDoublesThatStrtodGives) {
  Random random(1, "digits");
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text = random.below(2) == 0 ? "-" : "";
    const auto add_digits = [&](uint32_t count) {
      while (count-- > 0) text += static_cast<char>('0' + random.below(10));
    };
    add_digits(1 + random.below(1 + random.below(20)));
    if (random.below(4) > 0) {
      text += '.';
      add_digits(random.below(1 + random.below(20)));
    }
    if (random.below(8) == 0) text += "e-12";
    const double expected = std::strtod(text.c_str(), nullptr);
    ASSERT_EQ(value_or_nan(text), expected) << text;
    std::ranges::replace(text, '.', ',');
    ASSERT_EQ(value_or_nan(text, ','), expected) << text;
  }
}

TEST(Numbers, AreNotReadIntoOtherText) {
  for (const char* text :
       {"-",    ".",   "1e",    "e5", "1.2.3", "1,23",  "12,3456", "0,123", "1-2", "1:2",
        "0x10", "--1", "1e999", "$",  "%",     "EUR12", "5kg",     "1..2",  "(5",  "1/2"}) {
    EXPECT_TRUE(std::isnan(value_or_nan(text))) << text;
  }
}

TEST(Numbers, ShedSeparatorsAndSigns) {
  EXPECT_EQ(read_cells({"1,234.5", "12,34,567", "1'000", "+3", "\u22124"}),
            "real: 1234.5|1234567|1000|3|-4");
  EXPECT_EQ(read_cells({"1.234,5", "2\u00A0000,25", "3 000"}), "real: 1234.5|2000.25|3000");
  EXPECT_EQ(read_cells({"$1,200.50", "-$3", "$-4", "($5)", "6.5-"}), "real: 1200.5|-3|-4|-5|-6.5");
  EXPECT_EQ(read_cells({"12,5 €", "3 €"}), "real: 12.5|3");
  EXPECT_EQ(read_cells({"7.1%", "100 %", "0"}), "real: 0.071|1|0");
  EXPECT_EQ(read_cells({"inf", "-Infinity", "1E3"}), "real: inf|-inf|1000");
  EXPECT_EQ(read_cells({"1.0", "2.0"}), "integer: 1|2");
}

TEST(Numbers, InMixedUnitsStayTextWithANote) {
  for (const Cells& cells : {Cells{"$5", "€5"}, Cells{"45%", "45"}}) {
    EXPECT_THAT(read_cells(cells), StartsWith("text"));
    EXPECT_THAT(notes_on(cells), ElementsAre(HasSubstr("different currency or percent")));
  }
}

TEST(Numbers, ThatAreIdsKeepTheirSpelling) {
  EXPECT_EQ(read_cells({"12", "007", "7"}), "text: 12|007|7");
  EXPECT_EQ(read_cells({"9007199254740993", "1"}), "text: 9007199254740993|1");
  EXPECT_EQ(read_cells({"18446744073709551615", "1"}), "text: 18446744073709551615|1");
  EXPECT_EQ(read_cells({"9007199254740992", "1"}), "integer: 9007199254740992|1");
  EXPECT_EQ(read_cells({"+14155550123"}), "text: +14155550123");
  EXPECT_EQ(read_cells({"192.168.100.200"}), "text: 192.168.100.200");
}

TEST(Numbers, ThatReadBothWaysFollowTheFile) {
  EXPECT_THAT(show(load("a;b\n1.234;0,5\n12;1\n")), Contains("a integer: 1234|12"));
  EXPECT_THAT(show(load("a;b\n1.234;0.5\n12;1\n")), Contains("a real: 1.234|12"));
  EXPECT_THAT(show(load("a;b\n1,234;0,5\n12;1\n")), Contains("a real: 1.234|12"));
  EXPECT_THAT(show(load("a,b\n\"1,234\",0.5\n12,1\n")), Contains("a integer: 1234|12"));
  EXPECT_EQ(read_cells({"1.234", "12"}), "real: 1.234|12");
  EXPECT_EQ(read_cells({"1,234", "1,5"}), "real: 1.234|1.5");
}

TEST(Numbers, ThatTheFileLeavesOpenAreRefused) {
  for (const char* text : {"a;b\n1.234;1\n", "a;b\n1,234;1\n", "a,b\n\"1,234\",1\n",
                           "a;b;c\n1.234;0,5;0.5\n", "a,b\n1.234,\"0,5\"\n"}) {
    EXPECT_THAT(refusal(text), is_error("AMBIGUOUS_NUMBER", "--decimal")) << text;
  }
  EXPECT_THAT(show(load("a;b\n1.234;1\n", {.decimal = ','})), Contains("a integer: 1234"));
  EXPECT_THAT(show(load("a;b\n1.234;1\n", {.decimal = '.'})), Contains("a real: 1.234"));
  EXPECT_THAT(refusal("a\n1\n", {.decimal = ';'}), StartsWith("BAD_DECIMAL"));
}

TEST(Numbers, WithAStrayCellAreNoted) {
  EXPECT_THAT(notes_on({"1", "2", "about 3", "4"}),
              ElementsAre(AllOf(HasSubstr("'x'"), HasSubstr("in data row 3"))));
  EXPECT_THAT(notes_on({"a", "b", "3"}), IsEmpty());
}

TEST(LateCells, ChangeTheTypeAndKeepEarlierSpellings) {
  const std::string filler(60, 'f');
  const LoadedTable loaded =
      load("real,text,id,date,blank,mark,pad\n" +
           many("1,1.50,1,2024-01-05,,None," + filler + "\n") + "1.75,x,01,soon,w,Some,p\n");
  const auto ends = [&](size_t index) {
    return show(loaded.table.column(index).take(
        std::vector{Row{0}, static_cast<Row>(loaded.table.rows() - 1)}));
  };
  EXPECT_EQ(ends(0), "real: 1|1.75");
  EXPECT_EQ(ends(1), "text: 1.50|x");
  EXPECT_EQ(ends(2), "text: 1|01");
  EXPECT_EQ(ends(3), "text: 2024-01-05|soon");
  EXPECT_EQ(ends(4), "text: |w");
  EXPECT_EQ(ends(5), "text: None|Some");
}

TEST(LateCells, SettleTheDecimalMark) {
  const LoadedTable loaded =
      load("a;pad\n" + many("1,234;" + std::string(90, 'f') + "\n") + "0,5;p\n");
  EXPECT_EQ(loaded.table.column(0).text(0), "1.234");
}

}  // namespace
}  // namespace assay
