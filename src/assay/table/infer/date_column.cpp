#include "assay/table/infer/date_column.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/table/cells/spelling.h"

namespace assay {
namespace {

// The spellings read in one order, as far as the first that is no date in it.
struct Attempt {
  DateOrder order;
  Reading reading{};
  std::string_view misfit{};
  bool has_open_date = false;
};

Attempt attempt_order(std::span<const std::string_view> spellings, DateOrder order) {
  Attempt attempt{order};
  for (const std::string_view text : spellings) {
    const std::optional<SpelledDate> date = parse_date(text);
    attempt.has_open_date |= date && date->is_open;
    if (date ? attempt.reading.add_date(*date, order) : attempt.reading.add_missing(text)) continue;
    attempt.misfit = text;
    break;
  }
  return attempt;
}

std::optional<DateReading> read_by_pattern(std::span<const std::string_view> spellings,
                                           const DateFormat& format) {
  DateReading dates;
  for (const std::string_view text : spellings) {
    if (const std::optional<double> seconds = format.match(text)) {
      dates.reading.values.push_back(*seconds);
    } else if (!dates.reading.add_missing(text)) {
      return std::nullopt;
    }
  }
  return dates;
}

double time_span(const Reading& reading) {
  double first = std::numeric_limits<double>::infinity();
  double last = -first;
  for (const double value : reading.values) {
    first = std::fmin(first, value);
    last = std::fmax(last, value);
  }
  return last - first;
}

bool has_only_month_starts(std::span<const std::string_view> spellings, DateOrder order) {
  return std::ranges::all_of(spellings, [&](std::string_view text) {
    const std::optional<SpelledDate> date = parse_date(text);
    return !date || !date->is_open || date->fields[order == DateOrder::kDayFirst ? 0 : 1] == 1;
  });
}

// Throws unless both readings put the dates in one sequence. Returns whether any date differs.
bool compare_attempts(const std::string& name, std::span<const std::string_view> spellings,
                      const Attempt& one, const Attempt& other) {
  const std::vector<double>& a = one.reading.values;
  const std::vector<double>& b = other.reading.values;
  std::vector<size_t> sequence;
  for (size_t i = 0; i < a.size(); ++i) {
    if (!std::isnan(a[i])) sequence.push_back(i);
  }
  std::ranges::sort(sequence, {}, [&](size_t i) { return std::pair(a[i], i); });
  const auto swapped = std::ranges::adjacent_find(
      sequence, [&](size_t i, size_t j) { return (a[i] <=> a[j]) != (b[i] <=> b[j]); });
  if (swapped != sequence.end()) {
    throw Error("AMBIGUOUS_DATE",
                fmt::format("column {} reads both {} and {}, and whether {} comes before {} "
                            "depends on which",
                            quote(name), name_of(one.order), name_of(other.order),
                            quote(spellings[swapped[0]]), quote(spellings[swapped[1]])),
                kOrderHint);
  }
  return std::ranges::any_of(sequence, [&](size_t i) { return a[i] != b[i]; });
}

DateReading choose_order(const std::string& name, std::span<const std::string_view> spellings,
                         Attempt usual, bool is_usual_proved) {
  const DateOrder opposite =
      usual.order == DateOrder::kDayFirst ? DateOrder::kMonthFirst : DateOrder::kDayFirst;
  Attempt other = attempt_order(spellings, opposite);
  Attempt year_first = attempt_order(spellings, DateOrder::kYearFirst);
  if (!usual.misfit.empty()) std::swap(usual, other);
  if (!usual.misfit.empty()) {
    if (year_first.misfit.empty()) return {std::move(year_first.reading), DateOrder::kYearFirst};
    throw Error("MIXED_DATE_ORDER",
                fmt::format("column {} has {}, which is no date {}, and {}, which is none {}",
                            quote(name), quote(usual.misfit), name_of(usual.order),
                            quote(other.misfit), name_of(other.order)),
                "Write the column's dates one way, best as 2024-01-31, or pass --date-format none "
                "if these are not dates.");
  }
  const bool differs = other.misfit.empty() && compare_attempts(name, spellings, usual, other);
  // Monthly data is likelier than the first days of January alone.
  if (differs && !is_usual_proved && has_only_month_starts(spellings, other.order))
    std::swap(usual, other);
  // Nearly every 31/01/24 also reads year first, but then the days scatter it over decades.
  if (year_first.misfit.empty() && time_span(year_first.reading) < time_span(usual.reading)) {
    throw Error("AMBIGUOUS_DATE",
                fmt::format("column {} reads both {} and year first, as {} does", quote(name),
                            name_of(usual.order),
                            quote(*std::ranges::find_if_not(spellings, is_missing_mark))),
                kOrderHint);
  }
  if (other.misfit.empty() && !differs) return {std::move(usual.reading)};
  return {std::move(usual.reading), usual.order, differs};
}

}  // namespace

std::string_view name_of(DateOrder order) {
  if (order == DateOrder::kYearFirst) return "year first";
  return order == DateOrder::kDayFirst ? "day first" : "month first";
}

std::optional<DateReading> read_dates(const std::string& name,
                                      std::span<const std::string_view> spellings,
                                      const DateFormat& format, std::optional<DateOrder> proved) {
  if (std::ranges::all_of(spellings, is_missing_mark)) return std::nullopt;
  if (std::optional<DateReading> dates = read_by_pattern(spellings, format)) return dates;
  Attempt first =
      attempt_order(spellings, format.order().value_or(proved.value_or(DateOrder::kDayFirst)));
  if (first.misfit.empty() && !first.has_open_date) return DateReading{std::move(first.reading)};
  const auto fits = [](std::string_view text) { return parse_date(text) || is_missing_mark(text); };
  if (format.keeps_open_dates_as_text() || !std::ranges::all_of(spellings, fits)) {
    return std::nullopt;
  }
  if (!format.order()) return choose_order(name, spellings, std::move(first), proved.has_value());
  if (first.misfit.empty()) return DateReading{std::move(first.reading)};
  throw Error("DATE_FORMAT_MISMATCH",
              fmt::format("column {} has {}, which is no date when read {}", quote(name),
                          quote(first.misfit), name_of(first.order)),
              "Check --date-format, or correct that cell.");
}

}  // namespace assay
