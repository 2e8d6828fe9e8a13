#pragma once

#include <optional>
#include <string_view>

namespace assay {

struct TimeOfDay {
  int seconds = 0;  // After midnight UTC, so a zone can put it outside the day.
  double fraction = 0;
  bool has_zone = false;
};

// Reads what follows a date: "T09:30:00.5Z", " 9:30 PM", " 09:30 +0100", or nothing.
std::optional<TimeOfDay> parse_time_of_day(std::string_view text);

// The value of at most nine digits.
int digits_value(std::string_view digits);

}  // namespace assay
