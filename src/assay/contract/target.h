#pragma once

#include <optional>

#include "assay/contract/config.h"
#include "assay/contract/dataset.h"

namespace assay {

// Reads a column with no missing values as a target. With `positive` it is that value against the
// rest; otherwise two values or fewer make it binary, and `target_kind` settles numbers. Throws
// Error.
Target read_target(const Table& table, size_t column, const Contract& contract);

}  // namespace assay
