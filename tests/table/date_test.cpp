#include "assay/table/time_axis.h"
#include "table/files.h"

namespace assay {
namespace {

TEST(Dates, InCommonSpellings) {
  for (const char* text :
       {"2024-01-31", "2024/1/31", "2024.01.31", "31/01/2024", "1/31/2024", "31.1.2024",
        "31-01-2024", "1/31/24", "31 Jan 2024", "31-JAN-24", "31JAN2024", "January 31st, 2024",
        "Jan. 31, 2024", "Wed, 31 Jan 2024", "2024-Jan-31", "2024-01-31 00:00:00"}) {
    EXPECT_EQ(read_cells({text}), "time: 2024-01-31") << text;
  }
  for (const char* text :
       {"2024-04", "04/2024", "Apr 2024", "2024Q2", "2024-Q2", "Q2 2024", "2024M04", "2024-W14"}) {
    EXPECT_EQ(read_cells({text}), "time: 2024-04-01") << text;
  }
}

TEST(Dates, WithTimesAndZones) {
  for (const char* text :
       {"2024-01-31T21:30", "2024-01-31 21:30:00.000Z", "1/31/2024 9:30 PM",
        "2024-02-01T03:00:00+05:30", "2024-01-31 13:30:00 -0800", "2024-01-31 22:30:00+01",
        "2024-01-31 16:30 EST", "20240131T213000Z", "31 Jan 2024 23:30 GMT+2"}) {
    EXPECT_EQ(read_cells({text}), "time: 2024-01-31T21:30:00") << text;
  }
  EXPECT_EQ(read_cells({"2024-01-31 12:05 AM", "2024-01-31 12:05:01.25 pm"}),
            "time: 2024-01-31T00:05:00|2024-01-31T12:05:01.25");
  EXPECT_THAT(notes_on({"2024-01-31T10:00Z", "2024-01-31T10:00"}), ElementsAre(HasSubstr("UTC")));
}

TEST(Dates, AreNotReadIntoOtherText) {
  for (const char* text :
       {"2023-02-29", "2024-13", "1.2.10", "1234-05", "May", "10:30", "65-74", "2024-01-31 25:00",
        "2024-01-31 10:00 CST", "2024-01-31 7", "2024Q5", "123-45-6789"}) {
    EXPECT_THAT(read_cells({text}), StartsWith("text")) << text;
  }
  EXPECT_THAT(notes_on({"2024-01-30", "2024-02-30", "2024-03-30"}),
              ElementsAre(HasSubstr("in data row 2")));
}

TEST(DateOrder, IsProvedByOneCell) {
  EXPECT_EQ(read_cells({"01/06/2024", "13/01/2024"}), "time: 2024-06-01|2024-01-13");
  EXPECT_EQ(read_cells({"01/06/2024", "01/13/2024"}), "time: 2024-01-06|2024-01-13");
}

TEST(DateOrder, IsNeverGuessedWhereTheSequenceDependsOnIt) {
  const Cells cells{"01/06/2024", "06/01/2024"};
  EXPECT_THAT(refusal(file_of(cells)), is_error("AMBIGUOUS_DATE", "--date-format"));
  EXPECT_EQ(read_cells(cells, {.date_format = "dmy"}), "time: 2024-06-01|2024-01-06");
  EXPECT_EQ(read_cells(cells, {.date_format = "%m/%d/%Y"}), "time: 2024-01-06|2024-06-01");
  EXPECT_EQ(read_cells(cells, {.date_format = "MM/DD/YYYY"}), "time: 2024-01-06|2024-06-01");
  EXPECT_THAT(read_cells(cells, {.date_format = "none"}), StartsWith("text"));
  EXPECT_THAT(refusal(file_of({"24-01-15", "24-01-28"})), is_error("AMBIGUOUS_DATE", "year first"));
  EXPECT_THAT(refusal("a,b\n01/06/2024,2024-03-01\n"), is_error("AMBIGUOUS_DATE", "other dates"));
}

TEST(DateOrder, ThatKeepsTheSequenceIsNoted) {
  EXPECT_EQ(read_cells({"02/01/2024", "03/01/2024"}), "time: 2024-02-01|2024-03-01");
  EXPECT_EQ(read_cells({"01/02/2024", "01/03/2024"}), "time: 2024-02-01|2024-03-01");
  EXPECT_THAT(notes_on({"02/01/2024", "03/01/2024"}), ElementsAre(HasSubstr("--date-format")));
  EXPECT_THAT(show(load("a,b\n02/01/2024,31/01/2024\n")), Contains("a time: 2024-01-02"));
}

TEST(DateOrder, MustFitEveryCell) {
  EXPECT_THAT(refusal(file_of({"13/01/2024", "01/13/2024"})),
              is_error("MIXED_DATE_ORDER", "'01/13/2024'"));
  EXPECT_THAT(refusal(file_of({"01/13/2024"}), {.date_format = "%d/%m/%Y"}),
              is_error("DATE_FORMAT_MISMATCH", "'01/13/2024'"));
}

TEST(DateFormat, TakesAnyPatternAndSparesOtherColumns) {
  EXPECT_THAT(show(load("d,n,iso\n01022024,112024,2024-03-01\n", {.date_format = "%d%m%Y"})),
              ElementsAre("d time: 2024-02-01", "n integer: 112024", "iso time: 2024-03-01"));
  EXPECT_EQ(read_cells({"01/02/24"}, {.date_format = "%d/%m/%Y"}), "time: 2024-02-01");
  for (const char* format : {"european", "%d/%M/%Y", "%d"}) {
    EXPECT_THAT(refusal("a\n1\n", {.date_format = format}), StartsWith("BAD_DATE_FORMAT"));
  }
}

Column axis_of(const Cells& cells) { return as_time_axis(load(file_of(cells)).table.column(0)); }

TEST(TimeAxis, ReadsCompactDatesAndKeepsOtherNumbers) {
  EXPECT_EQ(show(axis_of({"202312", "", "202401"})), "time: 2023-12-01||2024-01-01");
  EXPECT_EQ(show(axis_of({"20240229"})), "time: 2024-02-29");
  EXPECT_EQ(show(axis_of({"202312", "202313"})), "integer: 202312|202313");
  EXPECT_EQ(show(axis_of({"09", "10", "-2"})), "integer: 9|10|-2");
  EXPECT_EQ(show(as_time_axis(text_column("t", Cells{"2024Q1"}))), "time: 2024-01-01");
}

TEST(TimeAxis, OrdersLongIntegersExactly) {
  const Column axis = axis_of({"10000000000000000001", "9", "10000000000000000000", "-20", "-3"});
  EXPECT_TRUE(std::ranges::equal(axis.values(), std::vector<double>{4, 2, 3, 0, 1}));
  EXPECT_EQ(axis.take(std::vector<Row>{0}).text(0), "10000000000000000001");
  EXPECT_EQ(parse_time_point("10000000000000000001", axis), 4);
  EXPECT_EQ(parse_time_point("10", axis), 2.5);
}

TEST(TimeAxis, NamesTheValueThatHasNoOrder) {
  EXPECT_THAT(error_from([] { axis_of({"2024-01-01", "soon"}); }),
              is_error("NOT_A_TIME", "'soon'"));
  EXPECT_THAT(error_from([] { axis_of({"1", "inf"}); }), is_error("NOT_A_TIME", "'inf'"));
  EXPECT_THAT(error_from([] { axis_of({"true"}); }), is_error("NOT_A_TIME", "'true'"));
  EXPECT_THAT(error_from([] { axis_of({""}); }), is_error("NOT_A_TIME", "empty"));
}

TEST(TimePoint, IsOnTheScaleOfItsAxis) {
  const Column dates = axis_of({"2024-01-01"});
  for (const char* text : {"2024", "202401", "20240101", "2024-01", "2024Q1", " 1 Jan 2024"}) {
    EXPECT_EQ(parse_time_point(text, dates), 1704067200) << text;
  }
  EXPECT_EQ(parse_time_point("2024", axis_of({"1999"})), 2024);
  EXPECT_THAT(error_from([&] { parse_time_point("01/02/2024", dates); }),
              StartsWith("BAD_TIME_POINT"));
  EXPECT_THAT(error_from([] { parse_time_point("2024-01", axis_of({"7"})); }),
              StartsWith("BAD_TIME_POINT"));
}

}  // namespace
}  // namespace assay
