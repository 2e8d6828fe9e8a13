#include "assay/table/typed/parquet_folder.h"

#include <algorithm>
#include <filesystem>

#include <arrow/util/uri.h>
#include <arrow/util/utf8.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/table/cells/spelling.h"
#include "assay/table/source.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// With each run of digits padded, so that byte order is the order of the numbers.
std::string natural_key(std::string_view path) {
  constexpr size_t kDigits = 20;
  std::string key;
  while (!path.empty()) {
    key += take_while(path, [](char c) { return !is_ascii_digit(c); });
    const std::string_view digits = take_while(path, is_ascii_digit);
    key.append(kDigits - std::min(kDigits, digits.size()), '0').append(digits);
  }
  return key;
}

Partition partition_of(const fs::path& file) {
  arrow::util::InitializeUTF8();
  Partition partition;
  for (const fs::path& part : file.parent_path()) {
    const std::string name = part.string();
    const size_t equals = name.find('=');
    if (equals == std::string::npos || equals == 0) continue;
    const std::string value = arrow::util::UriUnescape(name.substr(equals + 1));
    if (!arrow::util::ValidateUTF8(value)) {
      throw Error("BAD_ENCODING", "the name of a folder in it is not UTF-8", "Rename the folder.");
    }
    partition.emplace_back(arrow::util::UriUnescape(name.substr(0, equals)),
                           value == "__HIVE_DEFAULT_PARTITION__" ? "" : trim_cell(value));
  }
  return partition;
}

// Spark and others keep their bookkeeping under names that start with a point or an underscore.
std::vector<std::string> visible_files(const fs::path& folder) {
  std::vector<std::string> paths;
  constexpr auto kFollow = fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator entry(folder, kFollow), end; entry != end; ++entry) {
    const std::string name = entry->path().filename().string();
    if (name == "_delta_log" || name == ".hoodie" || name.ends_with(".metadata.json")) {
      throw Error("UNSUPPORTED_FORMAT",
                  "this is a Delta, Hudi or Iceberg table, whose files include deleted rows",
                  "Export its current rows to plain Parquet.");
    }
    if (name.starts_with('.') || (name.starts_with('_') && name.find('=') == std::string::npos)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory()) {
      paths.push_back(entry->path().lexically_relative(folder).string());
    }
  }
  std::ranges::sort(paths, {}, [](const std::string& p) { return std::pair(natural_key(p), p); });
  return paths;
}

}  // namespace

std::vector<FolderFile> list_parquet_files(const std::string& folder, Notes& notes) {
  std::vector<FolderFile> files;
  try {
    for (const std::string& path : visible_files(folder)) {
      const fs::path full = fs::path(folder) / path;
      if (lower_ascii(path).ends_with(".parquet") ||
          (fs::is_regular_file(full) && Source(full).bytes_at(0, 4) == "PAR1")) {
        files.push_back({path, partition_of(path)});
      } else {
        notes.add("Files that are not Parquet were left out: {}.", path);
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error("UNREADABLE_FILE", "the folder cannot be listed: " + error.code().message(),
                "Check its permissions and links.");
  }
  if (files.empty()) {
    throw Error("EMPTY_FILE", "this is a folder with no Parquet files",
                "Name one file, or a folder of Parquet files.");
  }
  return files;
}

}  // namespace assay
