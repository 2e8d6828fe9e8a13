#pragma once

#include <memory>

#include "assay/table/text/csv_layout.h"
#include "assay/table/text/rows.h"

namespace assay {

// Throws Error if the header repeats a name.
std::unique_ptr<RowSplitter> csv_splitter(CsvLayout layout);

}  // namespace assay
