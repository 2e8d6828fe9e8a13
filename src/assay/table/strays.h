#pragma once

// One stray word makes text of a column of amounts or dates, and must not hide what they tell.

#include <optional>
#include <vector>

#include "assay/table/column.h"

namespace assay {

struct LevelValues {
  ColumnType type;             // kReal or kTime.
  std::vector<double> values;  // One a level; NaN for a stray.
};

// What the levels of a text column mean, if most are numbers or most are dates.
std::optional<LevelValues> read_levels_despite_strays(const Column& column);

// The column with its strays as missing cells, if it has many values and there are a few strays.
std::optional<Column> without_strays(const Column& column);

}  // namespace assay
