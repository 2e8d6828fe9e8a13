#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "assay/table/cells/clock.h"

namespace assay {

enum class DateOrder { kDayFirst, kMonthFirst, kYearFirst };

// A cell read as a date, which for 01/02/2024 leaves the order of its fields open.
struct SpelledDate {
  std::array<int, 3> fields{};  // Year, month, day; as written if the order is open.
  bool is_open = false;
  bool has_short_year = false;
  TimeOfDay time{};

  // Since 1970, if it is a date of the calendar in that order. A date that is not open ignores it.
  std::optional<double> seconds(DateOrder order = DateOrder::kYearFirst) const;
};

// `cell` is trimmed. A month, quarter or week stands for its first day.
std::optional<SpelledDate> parse_date(std::string_view cell);

// The seconds of a date that reads only one way.
std::optional<double> parse_settled_date(std::string_view cell);

}  // namespace assay
