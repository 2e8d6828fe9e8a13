#include <arrow/array.h>
#include <arrow/io/compressed.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/writer.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>
#include <arrow/util/compression.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/writer.h>

#include "assay/base/sha256.h"
#include "table/files.h"

namespace assay {
namespace {

struct TypedCells {
  std::string name;
  std::shared_ptr<arrow::DataType> type;
  std::string json;
};

std::shared_ptr<arrow::Table> arrow_table_of(const std::vector<TypedCells>& columns) {
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  for (const auto& [name, type, json] : columns) {
    fields.push_back(arrow::field(name, type));
    arrays.push_back(arrow::json::ArrayFromJSONString(type, json).ValueOrDie());
  }
  return arrow::Table::Make(arrow::schema(fields), arrays);
}

template <class Write>
std::string written_by(Write write) {
  const auto sink = arrow::io::BufferOutputStream::Create().ValueOrDie();
  EXPECT_TRUE(write(sink).ok());
  return sink->Finish().ValueOrDie()->ToString();
}

// Two rows a group, so that every column comes in pieces.
std::string as_parquet(const std::shared_ptr<arrow::Table>& table) {
  return written_by([&](const auto& sink) {
    return parquet::arrow::WriteTable(
        *table, arrow::default_memory_pool(), sink, 2, parquet::default_writer_properties(),
        parquet::ArrowWriterProperties::Builder().store_schema()->build());
  });
}

std::string as_ipc(const std::shared_ptr<arrow::Table>& table, bool is_stream) {
  return written_by([&](const auto& sink) {
    const auto writer = (is_stream ? arrow::ipc::MakeStreamWriter(sink, table->schema())
                                   : arrow::ipc::MakeFileWriter(sink, table->schema()))
                            .ValueOrDie();
    EXPECT_TRUE(writer->WriteTable(*table, 2).ok());
    return writer->Close();
  });
}

std::string compressed(const std::string& bytes, arrow::Compression::type type) {
  const auto codec = arrow::util::Codec::Create(type).ValueOrDie();
  return written_by([&](const std::shared_ptr<arrow::io::OutputStream>& sink) {
    const auto stream = arrow::io::CompressedOutputStream::Make(codec.get(), sink).ValueOrDie();
    EXPECT_TRUE(stream->Write(bytes).ok());
    return stream->Close();
  });
}

TEST(Typed, EveryFormatGivesTheSameTable) {
  using arrow::TimeUnit;
  const auto table = arrow_table_of({
      {"small", arrow::int8(), "[-1, null, 3]"},
      {"id", arrow::int64(), "[1, null, 9007199254740993]"},
      {"hash", arrow::uint64(), "[18446744073709551615, 2, 3]"},
      {"real", arrow::float64(), "[0.5, NaN, Inf]"},
      {"single", arrow::float32(), "[0.5, null, 2]"},
      {"money", arrow::decimal128(9, 3), R"(["1.234", null, "-0.100"])"},
      {"flag", arrow::boolean(), "[true, null, false]"},
      {"day", arrow::date32(), "[19753, null, -1]"},
      {"at", arrow::timestamp(TimeUnit::NANO, "Asia/Tokyo"), "[1500000000, null, -500000000]"},
      {"wait", arrow::duration(TimeUnit::MILLI), "[1500, null, -1]"},
      {"kind", arrow::dictionary(arrow::int32(), arrow::utf8()), R"(["b", null, "a"])"},
      {"large", arrow::large_utf8(), R"(["Yes", " yes", ""])"},
      {"view", arrow::utf8_view(), R"(["2024-01-31", null, "1 Feb 2024"])"},
      {"zip", arrow::utf8(), R"(["12", "13", "14"])"},
      {"bytes", arrow::binary(), R"(["\u0000a", null, "b"])"},
      {"nothing", arrow::null(), "[null, null, null]"},
      {"user", arrow::struct_({arrow::field("age", arrow::int32())}), "[[7], null, [9]]"},
      {"tags", arrow::list(arrow::int32()), "[[1], [], null]"},
      {"__index_level_0__", arrow::int64(), "[4, 2, 8]"},
  });
  for (const std::string& bytes : {as_parquet(table), as_ipc(table, false), as_ipc(table, true),
                                   compressed(as_parquet(table), arrow::Compression::GZIP)}) {
    const LoadedTable loaded = load(bytes);
    EXPECT_EQ(show(loaded),
              (Cells{"small integer: -1||3", "id text: 1||9007199254740993",
                     "hash text: 18446744073709551615|2|3", "real real: 0.5||inf",
                     "single real: 0.5||2", "money real: 1.234||-0.1", "flag boolean: true||false",
                     "day time: 2024-01-31||1969-12-31",
                     "at time: 1970-01-01T00:00:01.5||1969-12-31T23:59:59.5",
                     "wait real: 1.5||-0.001", "kind text: b||a", "large text: Yes|Yes|",
                     "view time: 2024-01-31||2024-02-01", "zip text: 12|13|14",
                     "bytes text: 0x0061||b", "nothing real: ||", "user.age integer: 7||9"}));
    for (const char* name :
         {"'tags'", "'user'", "'wait'", "'zip'", "'bytes'", "'__index_level_0__'"}) {
      EXPECT_THAT(loaded.notes, Contains(HasSubstr(name)));
    }
    EXPECT_EQ(loaded.sha256, sha256(bytes));
    EXPECT_THAT(refusal(bytes.substr(0, bytes.size() - 8)), StartsWith("DAMAGED_FILE"));
  }
}

TEST(Typed, ANamedRangeIndexStays) {
  const auto with_index = [](const std::string& name, int stop) {
    const std::string pandas =
        R"({"index_columns": [{"kind": "range", "start": 10, "step": 2, "name": )" + name +
        R"(, "stop": )" + std::to_string(stop) + "}]}";
    return show(load(
        as_parquet(arrow_table_of({{"a", arrow::int32(), "[5, 6]"}})
                       ->ReplaceSchemaMetadata(arrow::key_value_metadata({"pandas"}, {pandas})))));
  };
  EXPECT_THAT(with_index(R"("day")", 14), ElementsAre("a integer: 5|6", "day integer: 10|12"));
  EXPECT_THAT(with_index(R"("day")", 20), ElementsAre("a integer: 5|6"));
  EXPECT_THAT(with_index("null", 14), ElementsAre("a integer: 5|6"));
}

TEST(Typed, PandasPeriodsAreNoted) {
  const auto table = arrow_table_of({{"month", arrow::int64(), "[648]"}});
  const auto field = table->field(0)->WithMetadata(
      arrow::key_value_metadata({"ARROW:extension:name"}, {"pandas.period"}));
  EXPECT_THAT(load(as_parquet(arrow::Table::Make(arrow::schema({field}), table->columns()))).notes,
              ElementsAre(HasSubstr("periods since 1970")));
}

std::string parquet_part(const TypedCells& column) { return as_parquet(arrow_table_of({column})); }

TEST(ParquetFolder, JoinsItsFilesInOrderWithTheirPartitions) {
  const Scratch scratch;
  scratch.write("month=10/city=a%20b/part.parquet", parquet_part({"x", arrow::float64(), "[2.5]"}));
  scratch.write("month=9/city=__HIVE_DEFAULT_PARTITION__/part",
                parquet_part({"x", arrow::int32(), "[1]"}));
  scratch.write("month=11/city=c/part.parquet", parquet_part({"x", arrow::null(), "[null]"}));
  scratch.write("_SUCCESS", "");
  scratch.write("more.csv", "x\n3\n");
  const LoadedTable loaded = read_table(scratch.folder());
  EXPECT_THAT(show(loaded),
              ElementsAre("x real: 1|2.5|", "month integer: 9|10|11", "city text: |a b|c"));
  EXPECT_THAT(loaded.notes, ElementsAre(HasSubstr("'more.csv'")));
  scratch.write("month=11/city=c/part.parquet", parquet_part({"x", arrow::int32(), "[4]"}));
  EXPECT_NE(read_table(scratch.folder()).sha256, loaded.sha256);
}

TEST(ParquetFolder, RefusesFilesThatDoNotBelongTogether) {
  const Scratch scratch;
  const auto error = [&] { return error_from([&] { read_table(scratch.folder()); }); };
  EXPECT_THAT(error(), StartsWith("EMPTY_FILE"));
  scratch.write("1.parquet", parquet_part({"x", arrow::int32(), "[1]"}));
  scratch.write("2.parquet", parquet_part({"y", arrow::int32(), "[1]"}));
  EXPECT_THAT(error(), is_error("SCHEMA_MISMATCH", "2.parquet"));
  scratch.write("2.parquet", parquet_part({"x", arrow::date32(), "[1]"}));
  EXPECT_THAT(error(), is_error("SCHEMA_MISMATCH", "'x'"));
  scratch.write("2.parquet", "");
  EXPECT_THAT(error(), is_error("DAMAGED_FILE", "2.parquet"));
  scratch.write("_delta_log/0.json", "{}");
  EXPECT_THAT(error(), is_error("UNSUPPORTED_FORMAT", "Delta"));
}

TEST(Compression, IsUndoneAndItsEndIsChecked) {
  for (const auto type : {arrow::Compression::GZIP, arrow::Compression::ZSTD}) {
    const std::string first = compressed("a,b\n1,2\n", type);
    const std::string bytes = first + compressed("3,4\n", type);
    const LoadedTable loaded = load(bytes);
    EXPECT_THAT(show(loaded), ElementsAre("a integer: 1|3", "b integer: 2|4"));
    EXPECT_EQ(loaded.sha256, sha256(bytes));
    for (size_t size = 4; size < bytes.size(); ++size) {
      if (size == first.size()) continue;
      EXPECT_THAT(refusal(bytes.substr(0, size)), StartsWith("DAMAGED_FILE")) << size;
    }
  }
}

}  // namespace
}  // namespace assay
