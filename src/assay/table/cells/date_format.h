#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assay/table/cells/date.h"

namespace assay {

// The value of --date-format: an order (dmy, DD/MM/YYYY), a strptime pattern, or "none".
class DateFormat {
 public:
  DateFormat() = default;
  // Throws Error.
  explicit DateFormat(const std::string& text);

  // The order for dates that leave it open. A pattern gives its own.
  std::optional<DateOrder> order() const { return order_; }
  // With "none", cells such as 10-11-12 are codes.
  bool keeps_open_dates_as_text() const { return keeps_open_dates_as_text_; }
  bool has_pattern() const { return !pattern_.empty(); }
  // Seconds since 1970, if the whole cell fits the pattern.
  std::optional<double> match(std::string_view cell) const;

 private:
  std::string pattern_;
  std::optional<DateOrder> order_;
  bool keeps_open_dates_as_text_ = false;
};

}  // namespace assay
