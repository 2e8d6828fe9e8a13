#include "assay/table/infer/raw_column.h"

#include "assay/table/cells/spelling.h"

namespace assay {

bool Reading::add_missing(std::string_view cell) {
  if (!cell.empty() && !missing_marks.contains(cell)) {
    if (!is_missing_mark(cell)) return false;
    missing_marks.emplace(cell);
  }
  values.push_back(kMissingValue);
  return true;
}

bool Reading::add_number(std::string_view cell) {
  // Before the parser, which is slow to turn a cell down.
  if (!missing_marks.empty() && missing_marks.contains(cell)) return add_missing(cell);
  const std::optional<Number> number = parse_number(cell, decimal);
  if (!number) return add_missing(cell);
  if (ambiguous_number.empty() && (number->traits & Number::kAmbiguous) != 0) {
    ambiguous_number = cell;
  }
  tally.add(*number);
  values.push_back(number->value);
  return true;
}

bool Reading::add_date(const SpelledDate& date, DateOrder order) {
  const std::optional<double> seconds = date.seconds(order);
  if (!seconds) return false;
  (date.time.has_zone ? has_zoned_time : has_local_time) = true;
  has_short_year |= date.has_short_year;
  values.push_back(*seconds);
  return true;
}

bool Reading::add_settled_date(std::string_view cell) {
  const std::optional<SpelledDate> date = parse_date(cell);
  if (!date) return add_missing(cell);
  return !date->is_open && add_date(*date, DateOrder::kYearFirst);
}

}  // namespace assay
