#pragma once

#include <span>

#include "assay/table/column.h"
#include "assay/table/infer/raw_column.h"
#include "assay/table/notes.h"

namespace assay {

// The text column of `raw`, with missing marks removed and labels that differ only in letter case
// made one. `counts` has the rows of each spelling.
Column label_column(RawColumn raw, std::span<const size_t> counts, Notes& notes);

}  // namespace assay
