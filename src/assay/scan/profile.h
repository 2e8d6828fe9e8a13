#pragma once

#include <vector>

#include "assay/finding/profile.h"
#include "assay/table/table.h"

namespace assay {

// Of the first `most` columns, without their roles.
std::vector<ColumnProfile> profile_columns(const Table& table, size_t most);

}  // namespace assay
