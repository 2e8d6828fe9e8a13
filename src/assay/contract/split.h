#pragma once

#include "assay/contract/config.h"
#include "assay/contract/dataset.h"

namespace assay {

// The parts that a column of `table` names. Throws Error for a value that names no part.
Split split_by_column(const Table& table, size_t column, const Declared& name);

// The rows of `train`, then those of `test`, with the columns matched by name.
Split split_by_file(const Table& train, const Table& test);

}  // namespace assay
