#include "table/files.h"

namespace assay {
namespace {

TEST(Json, FieldsMayComeInAnyOrderOrNotAtAll) {
  EXPECT_THAT(show(load(R"({"n": 1, "d": "2024\/01\/31", "ok": true, "s": "\u00e9\ud83d\ude00"}
{"id": 9007199254740993, "ok": null, "\u006e": 1.234, "s": 5}

{"n": NaN})")),
              ElementsAre("n real: 1|1.234|", "d time: 2024-01-31||", "ok boolean: true||",
                          "s text: é😀|5|", "id text: |9007199254740993|"));
}

TEST(Json, AnArrayOfRecordsIsATableToo) {
  EXPECT_THAT(show(load("[\n {\"a\":\n 1},\n {\"a\": 2}\n]\n")), ElementsAre("a integer: 1|2"));
}

TEST(Json, NestedValuesAreNoted) {
  const LoadedTable loaded = load(R"({"u": {"age": 3}, "t": [1, "]"]} {"u": null, "t": []})");
  EXPECT_THAT(show(loaded), ElementsAre("u.age integer: 3|", R"(t text: [1, "]"]|[])"));
  EXPECT_THAT(loaded.notes, ElementsAre(HasSubstr("'u'"), HasSubstr("'t'")));
}

TEST(Json, LateFieldsAndTypesReachBack) {
  const LoadedTable loaded =
      load(many(R"({"a": 1.50, "pad": "a string with an \"escape\" that is cut somewhere"})"
                "\n") +
           R"({"late": 7, "a": "x"})");
  const std::vector<Row> ends{0, static_cast<Row>(loaded.table.rows() - 1)};
  EXPECT_EQ(show(loaded.table.column(0).take(ends)), "text: 1.50|x");
  EXPECT_EQ(loaded.table.column(1).levels().size(), 1);
  EXPECT_EQ(show(loaded.table.column(2).take(ends)), "integer: |7");
}

TEST(Json, FaultsNameTheirLine) {
  const std::string first = "{\"a\": 1}\r\n";
  for (const char* bad : {R"({"a": 1,})", R"({"a": 1x})", R"({"a": "\q"})", "7", "{\"a\": \"x\n\"}",
                          "{\"a\": [1}\n{\"a\": 2]}"}) {
    EXPECT_THAT(refusal(first + bad + "\n"), is_error("BAD_JSON", "line 2")) << bad;
  }
  EXPECT_THAT(refusal("// note\n" + first), is_error("BAD_JSON", "line 1"));
  EXPECT_THAT(refusal(first + R"({"a": 1, "a": 2})"), is_error("DUPLICATE_COLUMN", "line 2"));
  EXPECT_THAT(refusal(first + R"({"a": 1)"), is_error("DAMAGED_FILE", "line 2"));
  EXPECT_THAT(refusal("[" + first), StartsWith("DAMAGED_FILE"));
  EXPECT_THAT(refusal(R"({"a": {"0": 1, "1": 2}})"), is_error("BAD_JSON", "orient"));
  EXPECT_THAT(refusal(many(R"({"a":)")), is_error("BAD_JSON", "nested"));
}

TEST(Json, RecordsThatShareNoFieldsAreRefused) {
  std::string text;
  for (int i = 0; i < 10'000; ++i) text += "{\"k" + std::to_string(i) + "\": 1}\n";
  EXPECT_THAT(refusal(text), StartsWith("TABLE_TOO_LARGE"));
}

}  // namespace
}  // namespace assay
