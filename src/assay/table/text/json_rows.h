#pragma once

#include <memory>
#include <string_view>

#include "assay/table/text/rows.h"

namespace assay {

bool starts_as_json(std::string_view text);

// For JSON Lines, or one array of objects. The fields of an inner object become columns "a.b".
std::unique_ptr<RowSplitter> json_splitter();

}  // namespace assay
