#pragma once

#include "assay/table/column.h"

namespace assay {

// The column as text, each value spelled as Column::text spells it.
Column as_categories(const Column& column);

}  // namespace assay
