#pragma once

#include <optional>
#include <string_view>

namespace assay {

// A length of time as it was typed. Any part may be fractional, negative or absurdly large.
struct Duration {
  double months = 0;
  double seconds = 0;
  double months_or_minutes = 0;  // A bare "m".
  double periods = 0;            // A bare number.
  double units = 0;              // Of a time column that holds plain numbers.
};

// "6", "6 periods", "90d", "1 year 6 months", "P6M", "3600 units".
std::optional<Duration> parse_duration(std::string_view text);

// Times are seconds since 1970.
bool is_month_end(double time);

// The same day of a later month, or its last day if it has none such or `to_month_end` is set.
double add_months(double time, int months, bool to_month_end);

}  // namespace assay
