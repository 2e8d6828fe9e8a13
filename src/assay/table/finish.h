#pragma once

#include <span>
#include <string>
#include <vector>

#include "assay/table/notes.h"
#include "assay/table/table.h"

namespace assay {

// What a reader of any format hands over.
struct ReadColumns {
  std::vector<Column> columns{};
  std::string sha256{};
  Notes notes{};
};

// Throws Error if a name comes twice. `place` starts the message.
void check_distinct_names(std::span<const std::string> names, const std::string& place);

// Leaves out what is not data, such as a pandas index.
// Throws Error if nothing is left or the last row holds totals.
Table finish_table(std::vector<Column> columns, Notes& notes);

// As pandas names a column that has none.
std::string unnamed_column(size_t index);

}  // namespace assay
