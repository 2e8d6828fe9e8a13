#include <cstdio>

#include "assay/base/sha256.h"
#include "table/files.h"

namespace assay {
namespace {

constexpr std::string_view kCleanCsv = "id,city,x\n1,Oslo,0.5\n2,Rome,1.5\n";

TEST(Csv, ACleanFileHasNoNotes) {
  const LoadedTable loaded = load(kCleanCsv);
  EXPECT_THAT(show(loaded),
              ElementsAre("id integer: 1|2", "city text: Oslo|Rome", "x real: 0.5|1.5"));
  EXPECT_THAT(loaded.notes, IsEmpty());
  EXPECT_EQ(loaded.sha256, sha256(kCleanCsv));
}

TEST(Csv, WhatIsInferredIsNoted) {
  const std::string body(kCleanCsv);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"id;city;x\n1;Oslo;0,5\n2;Rome;1,5\n", "semicolons"},
      {"sep=;\nid;city;x\n1;Oslo;0,5\n2;Rome;1,5\n", "Decimal commas"},
      {"Sales\n" + body, "header is on line 2"},
      {"Sales,,\n,,\n" + body, "1 title row"},
      {"Sales, first quarter\nBy:,Kim\n\n" + body, "2 title rows"},
      {"# made, with, many, commas\n" + body, "1 title row"},
      {"Where,,\n" + body, "'Where'"},
      {"id,city,x\n1,Oslo,0.5\n \n,,\n2,Rome,1.5\n\n", "2 blank rows were skipped, from line 3"},
      {",id,city,x\n0,1,Oslo,0.5\n1,2,Rome,1.5\n", "index"},
      {"Unnamed: 0,id,city,x\n7,1,Oslo,0.5\n3,2,Rome,1.5\n", "index"},
      {"id,city,x,\n1,Oslo,0.5,\n2,Rome,1.5,\n", "neither a name nor values"},
      {"id,city,x\n1,Oslo,0.5,\n2,Rome,1.5,\n", "neither a name nor values"}};
  for (const auto& [text, note] : cases) {
    const LoadedTable loaded = load(text);
    EXPECT_EQ(show(loaded), show(load(kCleanCsv))) << text;
    EXPECT_THAT(loaded.notes, Contains(HasSubstr(note))) << text;
  }
}

TEST(Csv, SeparatorsInsideCellsDoNotMislead) {
  EXPECT_THAT(show(load("price, EUR;mass, kg\n1,5;2,5\n")),
              ElementsAre("price, EUR real: 1.5", "mass, kg real: 2.5"));
  EXPECT_THAT(show(load("n,tags\n1,a|b\n2,c|d\n3,e|f\n")), Contains("tags text: a|b|c|d|e|f"));
  EXPECT_THAT(show(load("a b\n1 2\n", {.separator = ' '})),
              ElementsAre("a integer: 1", "b integer: 2"));
}

TEST(Csv, Quotes) {
  EXPECT_THAT(show(load("a,b\n1, \"x, \"\"y\"\"\r\nz\" \n2,5\" disk\n3,\"Big\" Joe\n")),
              Contains("b text: x, \"y\"\nz|5\" disk|\"Big\" Joe"));
  EXPECT_THAT(show(load("a\n1\n\"\"\n2\n")), ElementsAre("a integer: 1||2"));
  EXPECT_THAT(refusal("a,b\n1,\"x\n2,y\n"), is_error("UNCLOSED_QUOTE", "line 2"));
  EXPECT_THAT(refusal("a,b\n1,\"x\n2,\"y\"\n"), is_error("BAD_QUOTE", "line 2"));
  EXPECT_THAT(load("a,b,c\n1,\"x,1\n2,5\",2\n").notes, ElementsAre(HasSubstr("stray quote")));
}

TEST(Csv, AnUnnamedColumnOfDataStays) {
  EXPECT_THAT(show(load(",a\n2024-01-01,1\n2024-01-02,2\n")),
              Contains(StartsWith("Unnamed: 0 time")));
  EXPECT_THAT(show(load(",a\n5,1\n5,2\n9,3\n")), Contains("Unnamed: 0 integer: 5|5|9"));
  EXPECT_THAT(show(load("rownames,a\n1,1\n2,2\n")), Contains("rownames integer: 1|2"));
}

TEST(Csv, NumbersMayNameColumns) {
  EXPECT_THAT(load("0,1\n5,6\n0,1\n").table.names(), ElementsAre("0", "1"));
  EXPECT_THAT(load("Title\nland,2019,2020\nx,5,6\n").table.names(),
              ElementsAre("land", "2019", "2020"));
}

TEST(Csv, FaultsNameTheirLine) {
  EXPECT_THAT(refusal("a,b\r\n1,\"x\r\ny\"\r\n\r\n2,y,z\r\n"),
              is_error("RAGGED_ROW", "data: line 5 has 3 cells"));
  EXPECT_THAT(refusal("a,b,c\n1,2,3\n4,5\n6,7,8\n"), is_error("RAGGED_ROW", "line 3"));
  EXPECT_THAT(refusal("a,b\n1,2\n3,4,\n5,6\n"), is_error("RAGGED_ROW", "line 3"));
  EXPECT_THAT(refusal("a,b\n1,5,2,5\n3,5,4,5\n"), is_error("RAGGED_ROW", "line 2"));
  EXPECT_THAT(refusal("a;b\n1,5;2\n3,5\n4,5\n6,5\n"), is_error("RAGGED_ROW", "line 3"));
  EXPECT_THAT(refusal("a,b,c\n1,2,3\n4,5"), is_error("DAMAGED_FILE", "line 3"));
  EXPECT_THAT(refusal("a,b\n1,2\n\xEF\xBB\xBF"
                      "a,b\n3,4\n"),
              is_error("REPEATED_HEADER", "line 3"));
  EXPECT_THAT(refusal("a,b,a \n1,2,3\n"), is_error("DUPLICATE_COLUMN", "line 1"));
  EXPECT_THAT(refusal("39,x,0.5\n50,y,1.5\n"), is_error("NO_HEADER", "line 1"));
  EXPECT_THAT(refusal("a,b\nkg,cm\n1,2\n3,4\n"), is_error("SECOND_HEADER", "line 2"));
  EXPECT_THAT(refusal("a,b,c\n,-,$\nx,1,2\ny,3,4\n"), is_error("SECOND_HEADER", "line 2"));
  EXPECT_THAT(refusal("a,b\nx,1\ny,2\nTotal,3\n"), is_error("TOTAL_ROW", "'b'"));
  EXPECT_EQ(load("a,b,c\nx,-,-\ny,1,2\nTotal,7,9\n").table.rows(), 3);
}

TEST(Csv, LinesAreCountedAcrossBlocks) {
  // Each shift puts another byte of the row, such as half a CRLF or half a letter, at the cut.
  const std::string rows = many("1,\"é\r\n\"\"\"\r\n");
  const auto line = std::to_string(2 + std::ranges::count(rows, '\n'));
  for (size_t shift = 0; shift < 12; ++shift) {
    const std::string text = "a,b" + std::string(shift, ' ') + "\r\n" + rows;
    EXPECT_THAT(refusal(text + "2\r\n"), is_error("RAGGED_ROW", "line " + line + " "));
  }
  EXPECT_THAT(refusal("a,b\r\n" + rows + "2,\xE9\r\n"),
              is_error("BAD_ENCODING", "line " + line + " "));
}

TEST(Encoding, IsUtf8UnlessNamed) {
  const std::string latin = "a,b\n1,x\n2,caf\xE9\n";
  EXPECT_THAT(refusal(latin), AllOf(is_error("BAD_ENCODING", "line 3"), HasSubstr("--encoding")));
  EXPECT_THAT(show(load(latin, {.encoding = "windows-1252"})), Contains("b text: x|café"));
  const std::string wide(
      "\xFF\xFE"
      "a\0\n\0\xE9\0",
      8);
  EXPECT_THAT(refusal(wide), is_error("BAD_ENCODING", "line 1"));
  EXPECT_THAT(show(load(wide, {.encoding = "utf-16"})), ElementsAre("a text: é"));
  EXPECT_THAT(refusal(wide + "x", {.encoding = "utf-16"}), is_error("BAD_ENCODING", "line 2"));
  EXPECT_THAT(refusal(latin, {.encoding = "klingon"}), is_error("BAD_ENCODING", "'klingon'"));
}

TEST(Files, ThatHoldNoTableAreRefused) {
  for (const char* text : {"", "\n \n", "\xEF\xBB\xBF", "a,b\n", "[]"}) {
    EXPECT_THAT(refusal(text), StartsWith("EMPTY_FILE")) << text;
  }
  EXPECT_THAT(refusal("PK\x03\x04rest"), is_error("UNSUPPORTED_FORMAT", "spreadsheet"));
  EXPECT_THAT(refusal(std::string(300'000, ',') + "a\n"), is_error("TABLE_TOO_LARGE", "columns"));
  EXPECT_THAT(refusal("a\n1\n", {.separator = '"'}), StartsWith("BAD_SEPARATOR"));
  const Scratch scratch;
  EXPECT_THAT(error_from([&] { read_table(scratch.folder() + "/absent.csv"); }),
              is_error("FILE_NOT_FOUND", "absent.csv"));
}

TEST(Files, StandardInputCanBeReadTwice) {
  const Scratch scratch;
  const std::string text = "a;b\n1.234;0,5\n";
  ASSERT_NE(std::freopen(scratch.write("in", text).c_str(), "rb", stdin), nullptr);
  const LoadedTable loaded = read_table("-");
  EXPECT_THAT(show(loaded), ElementsAre("a integer: 1234", "b real: 0.5"));
  EXPECT_EQ(loaded.sha256, sha256(text));
}

}  // namespace
}  // namespace assay
