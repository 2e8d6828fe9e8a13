#pragma once

#include <functional>
#include <span>
#include <vector>

#include "assay/table/infer/raw_column.h"
#include "assay/table/notes.h"
#include "assay/table/read.h"

namespace assay {

// What a file's format says about the point in 1.234.
enum class DecimalPoint { kCertain, kUsual, kUnknown };

// Fills the given columns, which are empty, with their spellings from the file.
using Respell = std::function<void(std::span<RawColumn>, std::span<const size_t> indices)>;

// Types every column, deciding what one leaves open from the others. `respell` may be empty if all
// columns hold spellings. Throws Error.
std::vector<Column> type_columns(std::vector<RawColumn> columns, const ReadOptions& options,
                                 DecimalPoint point, const Respell& respell, Notes& notes);

}  // namespace assay
