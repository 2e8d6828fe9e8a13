#include "assay/table/cells/date.h"

#include <chrono>
#include <span>

#include "assay/table/cells/spelling.h"

namespace assay {
namespace {

constexpr auto kMonthNames =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                     "august", "september", "october", "november", "december"});
constexpr auto kWeekdayNames = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

// The place, from 1, of the name that `word` is or abbreviates; 0 for none.
int place_among(std::span<const std::string_view> names, std::string_view word) {
  for (size_t i = 0; i < names.size() && word.size() >= 3; ++i) {
    if (spells(word, names[i].substr(0, word.size()))) return static_cast<int>(i + 1);
  }
  return 0;
}

// The two or three parts of a date. `kinds` has a letter for each: Y four digits, N one or two, M a
// month's name, and q, w or m for that letter itself.
struct DateParts {
  std::array<char, 3> kinds{};
  std::array<int, 3> values{};
  std::array<size_t, 3> sizes{};
  std::array<std::string_view, 3> joints{};  // What comes before each.
  size_t count = 0;
};

bool take_part(std::string_view& text, DateParts& parts) {
  const size_t at = parts.count++;
  if (const std::string_view digits = take_while(text, is_ascii_digit); !digits.empty()) {
    if (digits.size() == 3 || digits.size() > 4) return false;
    parts.kinds[at] = digits.size() == 4 ? 'Y' : 'N';
    parts.values[at] = digits_value(digits);
    parts.sizes[at] = digits.size();
    if (!text.empty() && is_ascii_lower(text[0])) {
      for (const std::string_view ordinal : {"st", "nd", "rd", "th"}) take_prefix(text, ordinal);
    }
    return true;
  }
  const std::string_view word = take_while(text, is_ascii_letter);
  for (const std::string_view letter : {"q", "w", "m"}) {
    if (!spells(word, letter)) continue;
    parts.kinds[at] = letter[0];
    return true;
  }
  parts.kinds[at] = 'M';
  parts.values[at] = place_among(kMonthNames, word);
  return parts.values[at] != 0;
}

std::optional<DateParts> take_parts(std::string_view& text) {
  const auto is_joint = [](char c) {
    return c == '-' || c == '/' || c == '.' || c == ' ' || c == ',';
  };
  if (std::string_view rest = text;
      place_among(kWeekdayNames, take_while(rest, is_ascii_letter)) != 0) {
    take_while(rest, is_joint);
    text = rest;
  }
  DateParts parts;
  while (parts.count < parts.kinds.size() && !text.empty()) {
    if (parts.count > 0) parts.joints[parts.count] = take_while(text, is_joint);
    if (parts.joints[parts.count].size() > 2 || !take_part(text, parts)) return std::nullopt;
  }
  return parts;
}

// The POSIX rule.
int full_year(int two_digits) { return two_digits + (two_digits < 69 ? 2000 : 1900); }

std::optional<SpelledDate> all_digit_date(const DateParts& parts, std::string_view kinds) {
  const std::string_view joint = parts.joints[1];
  if (joint != parts.joints[2] || (joint != "-" && joint != "/" && joint != "." && joint != ". ")) {
    return std::nullopt;
  }
  if (kinds != "NNN") return SpelledDate{parts.values, kinds == "NNY"};
  // 1.2.10 is a version and 3-4-12 a code.
  const bool is_padded = parts.sizes[0] == 2 && parts.sizes[1] == 2;
  if (parts.sizes[2] != 2 || (joint != "/" && !is_padded)) return std::nullopt;
  return SpelledDate{parts.values, true, true};
}

std::optional<SpelledDate> iso_week(int year, int week) {
  namespace chrono = std::chrono;
  const chrono::sys_days in_first_week = chrono::year(year) / 1 / 4;
  const chrono::sys_days monday =
      in_first_week - (chrono::weekday(in_first_week) - chrono::Monday) + chrono::weeks(week - 1);
  if (week < 1 || week > 53) return std::nullopt;
  const chrono::year_month_day date(monday);
  return SpelledDate{{static_cast<int>(date.year()),
                      static_cast<int>(static_cast<unsigned>(date.month())),
                      static_cast<int>(static_cast<unsigned>(date.day()))}};
}

// A month, a quarter or a week.
std::optional<SpelledDate> period_start(const DateParts& parts, std::string_view kinds) {
  const auto [a, b, c] = parts.values;
  const size_t year_at = kinds.find('Y');
  if (year_at == std::string_view::npos) return std::nullopt;
  // So short a spelling with any other year is a code.
  const int year = parts.values[year_at];
  if (year < 1800 || year > 2200) return std::nullopt;
  const bool is_joined = parts.joints[1] == "-" || parts.joints[1] == "/";
  if (kinds == "YM" || (kinds == "YN" && is_joined)) return SpelledDate{{year, b, 1}};
  if (kinds == "MY" || (kinds == "NY" && is_joined)) return SpelledDate{{year, a, 1}};
  if (kinds == "YmN") return SpelledDate{{year, c, 1}};
  if (kinds == "YqN") return SpelledDate{{year, 3 * c - 2, 1}};
  if (kinds == "qNY") return SpelledDate{{year, 3 * b - 2, 1}};
  if (kinds == "NqY") return SpelledDate{{year, 3 * a - 2, 1}};
  if (kinds == "YwN") return iso_week(year, c);
  return std::nullopt;
}

std::optional<SpelledDate> take_date(std::string_view& text) {
  constexpr size_t kCompact = 8;
  if (text.size() > kCompact && (text[kCompact] == 'T' || text[kCompact] == ' ') &&
      std::ranges::all_of(text.substr(0, kCompact), is_ascii_digit)) {
    const int date = digits_value(text.substr(0, kCompact));
    text.remove_prefix(kCompact);
    return SpelledDate{{date / 10000, date / 100 % 100, date % 100}};
  }
  const std::optional<DateParts> parts = take_parts(text);
  if (!parts) return std::nullopt;
  const std::string_view kinds(parts->kinds.data(), parts->count);
  const auto [a, b, c] = parts->values;
  if (kinds == "YNN" || kinds == "NNY" || kinds == "NNN") return all_digit_date(*parts, kinds);
  if (kinds == "YMN") return SpelledDate{{a, b, c}};
  if (kinds == "NMY") return SpelledDate{{c, b, a}};
  if (kinds == "MNY") return SpelledDate{{c, a, b}};
  if (kinds == "NMN" && parts->sizes[2] == 2) return SpelledDate{{full_year(c), b, a}, false, true};
  if (kinds == "MNN" && parts->sizes[2] == 2) return SpelledDate{{full_year(c), a, b}, false, true};
  return period_start(*parts, kinds);
}

}  // namespace

std::optional<double> SpelledDate::seconds(DateOrder order) const {
  auto [year, month, day] = fields;
  if (is_open) {
    if (order == DateOrder::kYearFirst && !has_short_year) return std::nullopt;
    if (order != DateOrder::kYearFirst) std::swap(year, day);
    if (order == DateOrder::kMonthFirst) std::swap(month, day);
    if (has_short_year) year = full_year(year);
  }
  if (year < 1 || month < 1 || month > 12 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  const int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  return static_cast<double>(days * 86400 + time.seconds) + time.fraction;
}

std::optional<SpelledDate> parse_date(std::string_view cell) {
  std::optional<SpelledDate> date = take_date(cell);
  if (!date) return std::nullopt;
  const std::optional<TimeOfDay> time = parse_time_of_day(cell);
  if (!time) return std::nullopt;
  date->time = *time;
  const bool exists = date->seconds() || date->seconds(DateOrder::kDayFirst) ||
                      date->seconds(DateOrder::kMonthFirst);
  return exists ? date : std::nullopt;
}

std::optional<double> parse_settled_date(std::string_view cell) {
  const std::optional<SpelledDate> date = parse_date(cell);
  if (!date) return std::nullopt;
  if (!date->is_open) return date->seconds();
  const std::optional<double> day_first = date->seconds(DateOrder::kDayFirst);
  const std::optional<double> month_first = date->seconds(DateOrder::kMonthFirst);
  if (day_first && month_first && *day_first != *month_first) return std::nullopt;
  return day_first ? day_first : month_first;
}

}  // namespace assay
