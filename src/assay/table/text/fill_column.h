#pragma once

#include "assay/table/cells/date_format.h"
#include "assay/table/infer/raw_column.h"
#include "assay/table/text/rows.h"

namespace assay {

// Appends the block's cells of column `index`. The first block that holds any decides the column's
// form. `expected_rows` is a guess at the file's, to reserve room by.
void fill_column(RawColumn& column, const Block& block, size_t index, size_t expected_rows,
                 const DateFormat& format);

}  // namespace assay
