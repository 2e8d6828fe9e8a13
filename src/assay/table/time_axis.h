#pragma once

#include <string_view>

#include "assay/table/column.h"

namespace assay {

// The column as points in time: kTime for dates, timestamps and numbers that all read as YYYYMM or
// YYYYMMDD, else plain ordered numbers. Throws Error, naming a value, if it has no order in time.
Column as_time_axis(const Column& column);

// A point that the user typed, on the scale of `axis` (a result of as_time_axis). Throws Error.
double parse_time_point(std::string_view text, const Column& axis);

}  // namespace assay
