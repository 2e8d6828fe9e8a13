#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/table/notes.h"
#include "assay/table/text/rows.h"

namespace assay {

struct CsvLayout {
  char separator = ',';
  std::vector<std::string> header{};  // As written; one a column.
  size_t header_line = 0;
  size_t body_start = 0;  // The byte after the header's line.
  size_t body_line = 0;
  Notes notes{};
};

// Finds the separator and the header in a file's first block. Throws Error.
CsvLayout find_layout(const Block& head, std::optional<char> separator);

}  // namespace assay
