#include "assay/table/typed/read_typed.h"

#include <filesystem>

#include <arrow/array.h>
#include <arrow/chunked_array.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include "assay/base/parallel.h"
#include "assay/table/limits.h"
#include "assay/table/typed/arrow_table.h"
#include "assay/table/typed/parquet_folder.h"

namespace assay {
namespace {

constexpr std::string_view kParquetMagic = "PAR1";
constexpr std::string_view kIpcFileMagic{"ARROW1\0\0", 8};
constexpr std::string_view kIpcStreamMagic = "\xFF\xFF\xFF\xFF";

[[noreturn]] void refuse_damaged(std::string_view reason) {
  // Arrow's messages may quote the damaged bytes.
  std::string printable(reason.substr(0, std::min<size_t>(reason.find('\n'), 200)));
  std::ranges::replace_if(printable, [](char c) { return c < ' ' || c > '~'; }, '?');
  throw Error("DAMAGED_FILE", "the file is cut off or damaged: " + printable,
              "Copy or export it again.");
}

void require(const arrow::Status& status) {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (!status.ok()) refuse_damaged(status.message());
}

template <class T>
T require(arrow::Result<T> result) {
  require(result.status());
  return result.MoveValueUnsafe();
}

std::unique_ptr<parquet::arrow::FileReader> open_parquet(const Source& source) {
  // Pages are read as they are needed, by our threads, so no row group lies in memory whole.
  parquet::ReaderProperties file_properties(arrow::system_memory_pool());
  file_properties.enable_buffered_stream();
  file_properties.set_buffer_size(1 << 16);
  file_properties.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties properties(/*use_threads=*/false);
  properties.set_pre_buffer(false);
  // Nanoseconds overflow on the year 9999, which old timestamps use for "never".
  properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  parquet::arrow::FileReaderBuilder builder;
  require(builder.Open(source.file(), file_properties));
  // Text that takes under two bytes a cell is a few labels, best left as codes.
  const auto metadata = builder.raw_reader()->metadata();
  for (int column = 0; metadata->num_row_groups() > 0 && column < metadata->num_columns();
       ++column) {
    const auto chunk = metadata->RowGroup(0)->ColumnChunk(column);
    properties.set_read_dictionary(column,
                                   chunk->type() == parquet::Type::BYTE_ARRAY &&
                                       chunk->total_uncompressed_size() < 2 * chunk->num_values());
  }
  return require(builder.memory_pool(arrow::system_memory_pool())->properties(properties)->Build());
}

void add_parquet_field(parquet::arrow::FileReader& reader, size_t field, int64_t rows,
                       ArrowTable& table) {
  constexpr int64_t kBatchRows = 1 << 15;
  std::unique_ptr<parquet::arrow::ColumnReader> column;
  require(reader.GetColumn(static_cast<int>(field), &column));
  for (int64_t left = rows; left > 0;) {
    std::shared_ptr<arrow::ChunkedArray> batch;
    require(column->NextBatch(std::min(left, kBatchRows), &batch));
    if (!batch || batch->length() == 0) refuse_damaged("a column ends early");
    require(batch->Validate());
    for (const auto& array : batch->chunks()) {
      if (array->type_id() == arrow::Type::DICTIONARY || array->num_fields() > 0) {
        require(array->ValidateFull());
      }
      table.add(field, array);
    }
    left -= batch->length();
  }
}

// Returns the hash of `stored`, which is `plain` before any decompression.
std::string add_parquet(const Source& plain, const Source& stored, const Partition& partition,
                        ArrowTable& table) {
  try {
    const auto reader = open_parquet(plain);
    std::shared_ptr<arrow::Schema> schema;
    require(reader->GetSchema(&schema));
    const auto metadata = reader->parquet_reader()->metadata();
    size_t rows = 0;
    for (int group = 0; group < metadata->num_row_groups(); ++group) {
      rows += metadata->RowGroup(group)->num_rows();
    }
    if (std::cmp_not_equal(rows, metadata->num_rows())) refuse_damaged("its row counts disagree");
    table.begin_file(*schema, rows);
    std::string hash;
    parallel_for(1 + schema->num_fields(), [&](size_t task) {
      if (task == 0) {
        hash = stored.sha256();
      } else if (table.is_wanted(task - 1)) {
        add_parquet_field(*reader, task - 1, metadata->num_rows(), table);
      }
    });
    table.end_file(*schema, rows, partition);
    return hash;
  } catch (const parquet::ParquetException& error) {
    refuse_damaged(error.what());
  }
}

// `next` gives the batches, then null.
template <class Next>
void add_batches(const arrow::Schema& schema, Next next, ArrowTable& table) {
  table.begin_file(schema, 0);
  size_t rows = 0;
  while (const std::shared_ptr<arrow::RecordBatch> batch = next()) {
    require(batch->Validate());
    rows += batch->num_rows();
    check_table_size(rows, batch->num_columns());
    const arrow::ArrayVector& arrays = batch->columns();
    parallel_for(arrays.size(), [&](size_t field) {
      if (!table.is_wanted(field)) return;
      require(arrays[field]->ValidateFull());
      table.add(field, arrays[field]);
    });
  }
  table.end_file(schema, rows, {});
}

void add_ipc(const Source& source, ArrowTable& table) {
  arrow::ipc::IpcReadOptions options = arrow::ipc::IpcReadOptions::Defaults();
  options.memory_pool = arrow::system_memory_pool();
  options.use_threads = false;
  if (source.bytes_at(0, kIpcFileMagic.size()) == kIpcFileMagic) {
    const auto reader = require(arrow::ipc::RecordBatchFileReader::Open(source.file(), options));
    int index = 0;
    const auto next = [&] {
      return index < reader->num_record_batches() ? require(reader->ReadRecordBatch(index++))
                                                  : nullptr;
    };
    add_batches(*reader->schema(), next, table);
    return;
  }
  // Arrow takes a stream that stops between two batches for a whole one.
  constexpr std::string_view kEnd{"\xFF\xFF\xFF\xFF\0\0\0\0", 8};
  if (source.size() < kEnd.size() || source.bytes_at(source.size() - kEnd.size(), 8) != kEnd) {
    refuse_damaged("the Arrow stream lacks its end mark");
  }
  const auto stream = require(arrow::io::RandomAccessFile::GetStream(
      source.file(), 0, static_cast<int64_t>(source.size())));
  const auto reader = require(arrow::ipc::RecordBatchStreamReader::Open(stream, options));
  add_batches(*reader->schema(), [&] { return require(reader->Next()); }, table);
  if (std::cmp_not_equal(require(stream->Tell()), source.size())) {
    refuse_damaged("more bytes follow the end of the Arrow stream");
  }
}

}  // namespace

bool is_typed_format(std::string_view head) {
  // A header may start with a column named PAR1, but not go on in control characters.
  const auto is_control = [](char c) {
    return c >= 0 && c < ' ' && c != '\t' && c != '\n' && c != '\r';
  };
  return (head.starts_with(kParquetMagic) && std::ranges::any_of(head, is_control)) ||
         head.starts_with(kIpcFileMagic) || head.starts_with(kIpcStreamMagic);
}

ReadColumns read_typed(const Source& source, const ReadOptions& options) {
  const Source plain = source.decompressed();
  ArrowTable table;
  std::string hash;
  if (plain.bytes_at(0, kParquetMagic.size()) == kParquetMagic) {
    hash = add_parquet(plain, source, {}, table);
  } else {
    add_ipc(plain, table);
    hash = source.sha256();
  }
  ReadColumns read = std::move(table).finish(options);
  read.sha256 = std::move(hash);
  return read;
}

ReadColumns read_parquet_folder(const std::string& folder, const ReadOptions& options) {
  Notes notes;
  ArrowTable table;
  Sha256 listing;
  for (const FolderFile& file : list_parquet_files(folder, notes)) {
    try {
      const Source source(std::filesystem::path(folder) / file.path);
      listing.add(add_parquet(source, source, file.partition, table) + "  " + file.path + '\n');
      source.check_unchanged();
    } catch (const Error& error) {
      throw Error(error.code(), file.path + ": " + error.what(), error.hint());
    }
  }
  ReadColumns read = std::move(table).finish(options);
  read.sha256 = listing.finish();
  read.notes.append(notes);
  return read;
}

}  // namespace assay
