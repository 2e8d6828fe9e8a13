#include "assay/table/read.h"

#include <array>
#include <filesystem>
#include <new>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/table/cells/date_format.h"
#include "assay/table/cells/spelling.h"
#include "assay/table/finish.h"
#include "assay/table/source.h"
#include "assay/table/text/read_text.h"
#include "assay/table/typed/read_typed.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace assay {
namespace {

struct ForeignFormat {
  std::string_view magic;
  std::string_view what;
  std::string_view remedy;
};

constexpr std::string_view kSaveAsCsv = "Save the table as CSV (UTF-8) or Parquet.";
constexpr std::string_view kUnpack = "Unpack it first; only gzip and zstd are read as they are.";
constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {"PK\x03\x04", "a spreadsheet (.xlsx, .ods) or a zip archive",
     "Save the sheet as CSV (UTF-8), or unpack the archive."},
    {"\xD0\xCF\x11\xE0", "a spreadsheet (.xls)", "Save the sheet as CSV (UTF-8)."},
    {"<?xml", "XML", kSaveAsCsv},
    {"<!DOCTYPE", "a web page", "Download the file itself, not the page that shows it."},
    {"<!doctype", "a web page", "Download the file itself, not the page that shows it."},
    {"<html", "a web page", "Download the file itself, not the page that shows it."},
    {"version https://git-lfs", "a Git LFS pointer", "Fetch the data with git lfs pull."},
    {"%PDF-", "a PDF", kSaveAsCsv},
    {"SQLite format 3", "an SQLite database", kSaveAsCsv},
    {"\x89HDF", "HDF5", kSaveAsCsv},
    {"\x93NUMPY", "a NumPy array", kSaveAsCsv},
    {"\x80\x04\x95", "a Python pickle", kSaveAsCsv},
    {"\x80\x05\x95", "a Python pickle", kSaveAsCsv},
    {"BZh91AY", "compressed with bzip2", kUnpack},
    {"\xFD\x37\x7A\x58\x5A", "compressed with xz", kUnpack},
});

void check_options(const ReadOptions& options) {
  if (options.decimal && options.decimal != '.' && options.decimal != ',') {
    throw Error("BAD_DECIMAL", "--decimal must be a point or a comma",
                "Write --decimal . or --decimal ,");
  }
  const char separator = options.separator.value_or(',');
  const bool is_punctuation =
      separator > 0 && !is_ascii_letter(separator) && !is_ascii_digit(separator);
  if (!is_punctuation || separator == '"' || separator == '\n' || separator == '\r') {
    throw Error("BAD_SEPARATOR", "--sep cannot be a letter, a digit, a quote or a line break",
                "Give the one character that stands between the cells.");
  }
  [[maybe_unused]] const DateFormat checked(options.date_format);
}

ReadColumns read_columns(const std::string& path, const ReadOptions& options) {
  std::error_code ignored;
  if (path != "-" && std::filesystem::is_directory(path, ignored)) {
    return read_parquet_folder(path, options);
  }
  const Source source(path);
  std::string head(32, '\0');
  head.resize(ByteStream(source).read(head));
  for (const ForeignFormat& format : kForeignFormats) {
    if (!head.starts_with(format.magic)) continue;
    throw Error("UNSUPPORTED_FORMAT", fmt::format("this is {}, which is not read", format.what),
                std::string(format.remedy));
  }
  ReadColumns read =
      is_typed_format(head) ? read_typed(source, options) : read_text(source, options);
  source.check_unchanged();
  return read;
}

}  // namespace

LoadedTable read_table(const std::string& path, const ReadOptions& options) {
  check_options(options);
  const std::string name = path == "-" ? "standard input" : path;
  try {
    ReadColumns read = read_columns(path, options);
    Table table = finish_table(std::move(read.columns), read.notes);
#ifdef __GLIBC__
    // Arrow's buffers came from malloc, which would keep their pages.
    malloc_trim(0);
#endif
    return {std::move(table), std::move(read.sha256), read.notes.sentences()};
  } catch (const Error& error) {
    throw Error(error.code(), name + ": " + error.what(), error.hint());
  } catch (const std::bad_alloc&) {
    throw Error("TABLE_TOO_LARGE", name + ": the table does not fit in memory",
                "Give a sample of the rows, or only the columns that the model uses.");
  }
}

}  // namespace assay
