#include "table/files.h"

namespace assay {
namespace {

TEST(MissingMarks, AmongNumbersDatesAndBooleans) {
  EXPECT_EQ(read_cells({"1", "NA", "null", "#N/A", "?", "None", "-", "", "2"}),
            "integer: 1||||||||2");
  EXPECT_EQ(read_cells({"2024-01-05", "NaT"}), "time: 2024-01-05|");
  EXPECT_EQ(read_cells({"TRUE", "NA", "False"}), "boolean: true||false");
  EXPECT_EQ(read_cells({"NA", ""}), "real: |");
}

TEST(MissingMarks, LeaveRealLabelsAlone) {
  EXPECT_EQ(read_cells({"None", ">7", "NULL", "-", "Nan", "NA"}), "text: None|>7||-|Nan|");
  EXPECT_EQ(read_cells({"none", "none"}), "text: none|none");
  EXPECT_EQ(read_cells({"DE", "NA", "NULL", "ZA"}), "text: DE|NA||ZA");
  EXPECT_EQ(read_cells({"EMEA", "NA"}), "text: EMEA|NA");
  EXPECT_EQ(read_cells({"YES", "NO", "NA"}), "text: YES|NO|");
}

TEST(Labels, TakeTheirCommonestCase) {
  EXPECT_EQ(read_cells({"yes", " Yes", "YES\u00A0", "Yes", "No"}), "text: Yes|Yes|Yes|Yes|No");
  EXPECT_EQ(read_cells({"Да", "ДА", "Été", "été"}), "text: Да|Да|Été|Été");
  EXPECT_EQ(read_cells({"Y", "y", "N"}), "text: Y|Y|N");
  EXPECT_THAT(notes_on({"yes", "Yes"}), ElementsAre(HasSubstr("read as one in 'x'")));
}

TEST(Labels, ThatAreIdsKeepTheirCase) {
  EXPECT_EQ(read_cells({"a1", "A1"}), "text: a1|A1");
  EXPECT_EQ(read_cells({"a", "A", "b"}), "text: a|A|b");
  EXPECT_EQ(read_cells({"xKq", "xkQ", "bTz"}), "text: xKq|xkQ|bTz");
  EXPECT_THAT(show(load("user_id\nabc\nABC\n")), ElementsAre("user_id text: abc|ABC"));
  Cells names{"Namea"};
  for (char c = 'a'; c <= 'z'; ++c) names.push_back(std::string("name") + c);
  EXPECT_THAT(read_cells(names), StartsWith("text: Namea|namea|"));
}

TEST(Notes, AreGroupedOverColumns) {
  std::string header = "c";
  std::string numbers = "1";
  std::string marks = "NA";
  for (int i = 0; i < 499; ++i) {
    header += ",c" + std::to_string(i);
    numbers += ",1";
    marks += ",NA";
  }
  EXPECT_THAT(load(header + '\n' + numbers + '\n' + marks + '\n').notes,
              ElementsAre("'NA' was read as missing in 'c', 'c0', 'c1', 'c2', 'c3' and 495 more."));
}

}  // namespace
}  // namespace assay
