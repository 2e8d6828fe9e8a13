#include "assay/table/time_axis.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/table/cells/spelling.h"
#include "assay/table/dictionary.h"
#include "assay/table/infer/date_column.h"

namespace assay {
namespace {

[[noreturn]] void refuse_as_time(const Column& column, std::string_view value) {
  throw Error("NOT_A_TIME",
              fmt::format("column {} has no order in time: it holds {}", quote(column.name()),
                          quote(value)),
              "Use a column of dates or of period numbers. For dates in an unusual spelling, pass "
              "--date-format with a strptime pattern.");
}

enum class Compact { kYearMonth, kYearMonthDay };

std::optional<double> compact_date(double number, Compact form) {
  const double date = form == Compact::kYearMonth ? number * 100 + 1 : number;
  if (number != std::floor(number) || date < 1800'00'00 || date > 2200'12'31) return std::nullopt;
  const auto digits = static_cast<int>(date);
  return SpelledDate{{digits / 10000, digits / 100 % 100, digits % 100}}.seconds();
}

Column number_axis(const Column& column) {
  const std::span<const double> values = column.values();
  const auto infinite = std::ranges::find_if(values, [](double v) { return std::isinf(v); });
  if (infinite != values.end()) refuse_as_time(column, column.text(infinite - values.begin()));
  if (column.type() != ColumnType::kInteger) return column;
  for (const Compact form : {Compact::kYearMonth, Compact::kYearMonthDay}) {
    std::vector<double> seconds;
    for (const double value : values) {
      const std::optional<double> date = std::isnan(value) ? value : compact_date(value, form);
      if (!date) break;
      seconds.push_back(*date);
    }
    if (seconds.size() == values.size())
      return {column.name(), ColumnType::kTime, std::move(seconds)};
  }
  return column;
}

bool is_whole_number(std::string_view text) {
  take_prefix(text, "-");
  return !text.empty() && std::ranges::all_of(text, is_ascii_digit);
}

// For whole numbers of any length.
bool is_smaller_whole(std::string_view a, std::string_view b) {
  const bool a_is_negative = take_prefix(a, "-");
  const bool b_is_negative = take_prefix(b, "-");
  if (a_is_negative != b_is_negative) return a_is_negative;
  if (a_is_negative) std::swap(a, b);
  const auto is_zero = [](char c) { return c == '0'; };
  take_while(a, is_zero);
  take_while(b, is_zero);
  return std::pair(a.size(), a) < std::pair(b.size(), b);
}

Column rank_axis(const Column& column) {
  const std::span<const std::string> levels = column.levels();
  std::vector<size_t> order(levels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, is_smaller_whole,
                    [&](size_t code) { return std::string_view(levels[code]); });
  std::vector<std::string> labels;
  std::vector<double> ranks(levels.size());
  for (const size_t code : order) {
    if (labels.empty() || is_smaller_whole(labels.back(), levels[code])) {
      labels.push_back(levels[code]);
    }
    ranks[code] = static_cast<double>(labels.size() - 1);
  }
  return Column::ranked(column.name(), values_by_code(column.codes(), ranks), std::move(labels));
}

Column text_axis(const Column& column) {
  const std::vector<std::string_view> levels(column.levels().begin(), column.levels().end());
  Reading numbers;
  if (std::ranges::all_of(levels, [&](auto text) { return numbers.add_number(text); }) &&
      !numbers.tally.is_empty() && !numbers.tally.mixes_units()) {
    if (numbers.tally.has(Number::kTooLong) && std::ranges::all_of(levels, is_whole_number)) {
      return rank_axis(column);
    }
    return number_axis(
        number_column(column.name(), values_by_code(column.codes(), numbers.values)));
  }
  if (const auto dates = read_dates(column.name(), levels, {}, {})) {
    return {column.name(), ColumnType::kTime,
            values_by_code(column.codes(), dates->reading.values)};
  }
  // The value to name is one that is unlike the rest.
  const bool has_dates =
      std::ranges::any_of(levels, [](auto t) { return parse_date(t).has_value(); });
  const auto odd = std::ranges::find_if(levels, [&](std::string_view text) {
    return !is_missing_mark(text) && (has_dates ? !parse_date(text) : !parse_number(text, '.'));
  });
  refuse_as_time(column, odd == levels.end() ? levels.front() : *odd);
}

std::optional<double> parse_calendar_point(std::string_view text) {
  if (!is_whole_number(text)) return parse_settled_date(text);
  const std::optional<Number> number = parse_number(text, '.');
  if (!number) return std::nullopt;
  if (text.size() == 4) return compact_date(number->value * 100 + 1, Compact::kYearMonth);
  return compact_date(number->value,
                      text.size() == 6 ? Compact::kYearMonth : Compact::kYearMonthDay);
}

std::optional<double> parse_rank_point(std::string_view text, std::span<const std::string> labels) {
  if (!is_whole_number(text)) return std::nullopt;
  const auto next = std::ranges::lower_bound(labels, text, is_smaller_whole);
  const bool is_between = next == labels.end() || is_smaller_whole(text, *next);
  return static_cast<double>(next - labels.begin()) - (is_between ? 0.5 : 0);
}

std::optional<double> parse_number_point(std::string_view text) {
  const std::optional<Number> number = parse_number(text, '.');
  if (!number || (number->traits & Number::kGrouped) != 0) return std::nullopt;
  return number->value;
}

}  // namespace

Column as_time_axis(const Column& column) {
  size_t filled = 0;
  while (filled < column.size() && column.is_missing(filled)) ++filled;
  if (filled == column.size()) {
    throw Error("NOT_A_TIME", fmt::format("column {} is empty", quote(column.name())),
                "Use a column of dates or of period numbers.");
  }
  if (column.type() == ColumnType::kBoolean) refuse_as_time(column, column.text(filled));
  return column.is_text() ? text_axis(column) : number_axis(column);
}

double parse_time_point(std::string_view text, const Column& axis) {
  text = trim_cell(text);
  const bool is_calendar = axis.type() == ColumnType::kTime;
  std::optional<double> point;
  if (is_calendar) {
    point = parse_calendar_point(text);
  } else {
    point = axis.rank_labels().empty() ? parse_number_point(text)
                                       : parse_rank_point(text, axis.rank_labels());
  }
  if (point) return *point;
  throw Error("BAD_TIME_POINT",
              fmt::format("{} is not one clear point in column {}, which holds {}", quote(text),
                          quote(axis.name()), is_calendar ? "dates" : "numbers"),
              is_calendar ? "Write it year first, as 2024-01-31." : "Write it as a plain number.");
}

}  // namespace assay
