#include "assay/table/cells/date_format.h"

#include <array>
#include <ctime>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/table/cells/spelling.h"

namespace assay {
namespace {

// The order in which the letters d, m and y first come.
std::optional<DateOrder> order_of_letters(std::string_view lower) {
  std::string letters;
  for (const char c : lower) {
    const bool is_field = c == 'd' || c == 'm' || c == 'y';
    if (is_field && letters.find(c) == std::string::npos) letters += c;
  }
  if (letters == "dmy") return DateOrder::kDayFirst;
  if (letters == "mdy") return DateOrder::kMonthFirst;
  if (letters == "ymd") return DateOrder::kYearFirst;
  return std::nullopt;
}

}  // namespace

DateFormat::DateFormat(const std::string& text) {
  const std::string lower = lower_ascii(text);
  keeps_open_dates_as_text_ = lower == "none";
  if (text.empty() || keeps_open_dates_as_text_) return;
  order_ = order_of_letters(lower);
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  if (has("%Y") || has("%y") || has("%F")) pattern_ = text;
  const bool is_order = order_ && lower.find_first_not_of("dmyhs-/.: ") == std::string::npos;
  // %M is the minute: without an hour it is a slip for %m.
  const bool has_lone_minute = has("%M") && !has("%H") && !has("%I");
  if ((!has_pattern() && !is_order) || has_lone_minute) {
    throw Error("BAD_DATE_FORMAT", "--date-format " + quote(text) + " is not a date format",
                "Give dmy, mdy or ymd, or a strptime pattern with a year, such as %d/%m/%Y.");
  }
}

std::optional<double> DateFormat::match(std::string_view cell) const {
  if (!has_pattern()) return std::nullopt;
  const std::string text(cell);
  std::tm fields{};
  fields.tm_mday = 1;
  if (strptime(text.c_str(), pattern_.c_str(), &fields) != text.c_str() + text.size()) {
    return std::nullopt;
  }
  // strptime lets %Y take 24 for the year 24.
  if (fields.tm_year + 1900 < 1000) return std::nullopt;
  if (std::ranges::all_of(cell, is_ascii_digit)) {
    // strptime takes short fields, and so would read most counts as dates.
    std::array<char, 32> written{};
    const size_t size = std::strftime(written.data(), written.size(), pattern_.c_str(), &fields);
    const bool is_recent = fields.tm_year >= 0 && fields.tm_year <= 200;
    if (std::string_view(written.data(), size) != cell || !is_recent) return std::nullopt;
  }
  SpelledDate date{{fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday}};
  date.time.seconds = fields.tm_hour * 3600 + fields.tm_min * 60 + fields.tm_sec -
                      static_cast<int>(fields.tm_gmtoff);
  return date.seconds();
}

}  // namespace assay
