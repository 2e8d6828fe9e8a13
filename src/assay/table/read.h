#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/table/table.h"

namespace assay {

// What the user said about a file; whatever is left empty is inferred.
struct ReadOptions {
  std::optional<char> separator{};  // --sep
  std::string encoding{};           // --encoding
  std::string date_format{};        // --date-format
  std::optional<char> decimal{};    // --decimal: '.' or ',', for columns that read both ways
  bool has_companion = false;       // Its dates will be compared with those of another file.
};

struct LoadedTable {
  Table table;
  std::string sha256;  // Of the bytes as stored; for a folder, of its sha256sum listing.
  // What was inferred or left out, a sentence each, for the report.
  std::vector<std::string> notes;
};

// Reads a file, a folder of Parquet files, or standard input ("-"). Throws Error.
LoadedTable read_table(const std::string& path, const ReadOptions& options = {});

}  // namespace assay
