#include "assay/contract/horizon.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/contract/column_lookup.h"
#include "assay/contract/duration.h"
#include "assay/contract/timelines.h"
#include "assay/table/cells/spelling.h"
#include "assay/table/time_axis.h"

namespace assay {
namespace {

constexpr double kNeverKnown = std::numeric_limits<double>::infinity();
// A day can be an hour short where the clocks change.
constexpr double kShortestDay = kSecondsPerDay - 3600;
constexpr std::string_view kHorizonForms =
    "Give a number of periods (6), a duration (90d, 6 months, 12h), or the column that holds the "
    "time at which each label became known.";

[[noreturn]] void refuse_horizon(const Declared& horizon, std::string_view fault,
                                 std::string_view hint) {
  throw Error("BAD_HORIZON", fmt::format("{}: {} {}.", horizon.origin, quote(horizon.text), fault),
              std::string(hint));
}

bool holds_dates(const Column& axis) { return axis.type() == ColumnType::kTime; }

std::vector<double> distinct_times(const Column& axis, const Distinct& order) {
  std::vector<double> times(order.count());
  std::ranges::transform(order.first_rows, times.begin(),
                         [&](Row row) { return axis.values()[row]; });
  return times;
}

// A period counts even if none of its rows has a target.
std::vector<double> times_with_unlabelled(const Dataset& data, const Periods& periods) {
  if (data.history && data.rows_without_target > 0 && periods.axis.rank_labels().empty()) {
    try {
      const Column axis = as_time_axis(data.history->column(periods.column));
      if (holds_dates(axis) == holds_dates(periods.axis) && axis.rank_labels().empty()) {
        return distinct_times(axis, distinct_values(axis));
      }
    } catch (const Error&) {
      // A dropped row holds something that is no time.
      return distinct_times(periods.axis, periods.order);
    }
  }
  return distinct_times(periods.axis, periods.order);
}

struct TimeSpacing {
  double least = kNeverKnown;
  double median = kNeverKnown;
  double even_share = 1;  // Of the gaps, those about as long as the median.
};

TimeSpacing spacing_of(std::span<const double> times) {
  if (times.size() < 2) return {};
  std::vector<double> gaps(times.size() - 1);
  std::ranges::transform(times.subspan(1), times, gaps.begin(), std::minus());
  const auto middle = gaps.begin() + std::ssize(gaps) / 2;
  std::ranges::nth_element(gaps, middle);
  const double median = *middle;
  const auto even = std::ranges::count_if(
      gaps, [&](double gap) { return std::abs(gap - median) <= 0.15 * median; });
  return {std::ranges::min(gaps), median,
          static_cast<double>(even) / static_cast<double>(gaps.size())};
}

// As when each customer is billed monthly, on a day of their own.
bool entities_skip_most_periods(const Dataset& data, const Periods& periods) {
  constexpr int32_t kLongStep = 4;
  const Timelines timelines(data.entities, periods);
  size_t steps = 0;
  size_t long_steps = 0;
  for (size_t entity = 0; entity < timelines.count(); ++entity) {
    const std::span<const Row> rows = timelines.of(entity);
    for (size_t i = 1; i < rows.size(); ++i) {
      const int32_t step = periods.order.codes[rows[i]] - periods.order.codes[rows[i - 1]];
      steps += step > 0 ? 1 : 0;
      long_steps += step >= kLongStep ? 1 : 0;
    }
  }
  return 4 * long_steps > 3 * steps && 2 * steps > data.table.rows();
}

std::vector<double> by_row(const Periods& periods, std::span<const double> by_period) {
  std::vector<double> known_at(periods.order.codes.size());
  std::ranges::transform(periods.order.codes, known_at.begin(), [&](int32_t period) {
    return period == Column::kMissingCode ? kNeverKnown : by_period[period];
  });
  return known_at;
}

// Steps among the times that occur are never shorter than steps on an unbroken calendar, so where
// periods are missing this purges too much and not too little.
Horizon horizon_in_periods(Dataset& data, const Periods& periods, const Declared& horizon,
                           double count) {
  const std::string name = quote(periods.axis.name());
  if (count != std::floor(count)) {
    refuse_horizon(horizon, "is not a whole number of periods", kHorizonForms);
  }
  if (!has_countable_periods(data, periods)) {
    refuse_horizon(
        horizon,
        fmt::format("would count the distinct values of {}, which are not periods that the rows "
                    "share, and so purge next to nothing",
                    name),
        holds_dates(periods.axis)
            ? fmt::format("Give a duration, such as {0}d or '{0} months', or a column.", count)
            : fmt::format("Write '{} units' to add that much to {}, or give a column.", count,
                          name));
  }
  const std::vector<double> times = times_with_unlabelled(data, periods);
  const auto steps = static_cast<size_t>(std::min(count, static_cast<double>(times.size())));
  std::vector<double> known = distinct_times(periods.axis, periods.order);
  size_t place = 0;
  for (double& time : known) {
    while (times[place] < time) ++place;
    time = place + steps < times.size() ? times[place + steps] : kNeverKnown;
  }
  const TimeSpacing spacing = spacing_of(times);
  if (!holds_dates(periods.axis) && (spacing.even_share < 1 || spacing.median != 1)) {
    data.notes.push_back(fmt::format(
        "The horizon counts the values that occur in {0}, which are not consecutive numbers. To "
        "add {1} to {0} instead, write '{1} units'.",
        name, steps));
  } else if (holds_dates(periods.axis) && spacing.median < kShortestDay) {
    data.notes.push_back(
        fmt::format("The horizon counts the times in {}, which are about {:g} seconds apart.", name,
                    spacing.median));
  }
  return {count_of(steps, "period"), by_row(periods, known)};
}

// What a duration adds to a column of plain numbers.
double length_in_units(const Periods& periods, const Declared& horizon, const Duration& duration,
                       std::span<const double> times) {
  const std::string name = quote(periods.axis.name());
  if (!periods.axis.rank_labels().empty()) {
    refuse_horizon(horizon, fmt::format("cannot be added to the very long numbers of {}", name),
                   "Turn them into dates, or give a column.");
  }
  if (duration.units > 0) return duration.units;
  const bool holds_years = times.front() >= 1800 && times.back() <= 2200;
  if (holds_years && duration.seconds == 0 && duration.months_or_minutes == 0) {
    return duration.months / 12;
  }
  refuse_horizon(horizon, fmt::format("is a duration, but {} holds plain numbers", name),
                 "Give a number of periods (6), or what to add to those numbers ('90 units').");
}

void add_calendar_duration(std::vector<double>& times, const Declared& horizon, Duration duration) {
  constexpr double kMostMonths = 12'000;
  if (duration.units > 0) refuse_horizon(horizon, "cannot be added to dates", kHorizonForms);
  if (duration.months_or_minutes > 0 &&
      (duration.seconds > 0 || spacing_of(times).least < kShortestDay)) {
    refuse_horizon(horizon, "could be months or minutes", "Write 'mo' or 'min' for the 'm'.");
  }
  duration.months += duration.months_or_minutes;
  if (duration.months != std::floor(duration.months)) {
    refuse_horizon(horizon, "is not a whole number of months", "Give it in days.");
  }
  const auto months = static_cast<int>(std::min(duration.months, kMostMonths));
  const bool month_ends = std::ranges::all_of(times, is_month_end);
  for (double& time : times) {
    time = (months > 0 ? add_months(time, months, month_ends) : time) + duration.seconds;
  }
}

Horizon horizon_of_duration(Dataset& data, const Periods& periods, const Declared& horizon,
                            const Duration& duration) {
  const std::vector<double> times = distinct_times(periods.axis, periods.order);
  std::vector<double> known = times;
  if (holds_dates(periods.axis)) {
    add_calendar_duration(known, horizon, duration);
  } else {
    const double length = length_in_units(periods, horizon, duration, times);
    for (double& time : known) time += length;
  }
  if (std::ranges::equal(std::span(known).first(known.size() - 1), std::span(times).subspan(1),
                         std::less_equal())) {
    data.notes.push_back(
        fmt::format("With a horizon of {}, each label is known by the next time in {}.",
                    quote(horizon.text), quote(periods.axis.name())));
  }
  return {std::string(trim(horizon.text)), by_row(periods, known)};
}

Horizon horizon_of_length(Dataset& data, const Periods& periods, const Declared& horizon,
                          const Duration& length) {
  const double calendar = length.months + length.seconds + length.months_or_minutes;
  const double total = calendar + length.periods + length.units;
  if (total <= 0 || std::min({length.months, length.seconds, length.months_or_minutes,
                              length.periods, length.units}) < 0) {
    refuse_horizon(horizon, "is not above zero",
                   "A label that is known by the next period has a horizon of 1.");
  }
  if (total != std::max({calendar, length.periods, length.units})) {
    refuse_horizon(horizon, "mixes kinds of length", kHorizonForms);
  }
  return length.periods > 0 ? horizon_in_periods(data, periods, horizon, length.periods)
                            : horizon_of_duration(data, periods, horizon, length);
}

bool holds_whole_days(const Column& axis) {
  return holds_dates(axis) && std::ranges::none_of(axis.values(), [](double time) {
           return std::abs(std::fmod(time, kSecondsPerDay)) > 0;
         });
}

std::vector<double> on_scale_of(const Column& axis, const Column& column, const Declared& horizon) {
  const Column own = as_time_axis(column);
  if (holds_dates(own) != holds_dates(axis) ||
      own.rank_labels().empty() != axis.rank_labels().empty()) {
    refuse_horizon(horizon, fmt::format("does not hold times like those of {}", quote(axis.name())),
                   "The column must hold the time at which each label became known, written as the "
                   "prediction time is, and not the length of the wait.");
  }
  // A label dated to the day may have come at any hour of it.
  const double rest_of_day = holds_whole_days(own) && !holds_whole_days(axis) ? kSecondsPerDay : 0;
  std::vector<double> times(own.values().begin(), own.values().end());
  for (size_t row = 0; row < times.size(); ++row) {
    if (own.is_missing(row)) continue;
    times[row] = own.rank_labels().empty() ? times[row] + rest_of_day
                                           : parse_time_point(own.text(row), axis);
  }
  return times;
}

// The date of an event is empty for every row that had none.
void require_times_in_each_class(const Target& target, std::span<const double> known_at,
                                 const Declared& horizon) {
  std::vector<size_t> rows(target.class_names.size());
  std::vector<size_t> dated(rows.size());
  for (size_t row = 0; row < target.classes.size(); ++row) {
    ++rows[target.classes[row]];
    dated[target.classes[row]] += std::isnan(known_at[row]) ? 0 : 1;
  }
  for (size_t label = 0; label < rows.size(); ++label) {
    if (10 * dated[label] >= rows[label] || (rows.size() > 2 && rows[label] < 20)) continue;
    refuse_horizon(horizon,
                   fmt::format("is empty in all or nearly all rows of class {}, so they could "
                               "never be trained on",
                               quote(target.class_names[label])),
                   "Where nothing happened, fill in the time at which the wait ended; or give the "
                   "wait as a duration.");
  }
}

Horizon horizon_from_column(Dataset& data, const Periods& periods, const Declared& horizon) {
  const Column& column = data.table.column(find_column(data.table, horizon));
  std::vector<double> known_at = on_scale_of(periods.axis, column, horizon);
  require_times_in_each_class(data.target, known_at, horizon);
  size_t empty = 0;
  size_t early = 0;
  for (size_t row = 0; row < known_at.size(); ++row) {
    const bool is_empty = std::isnan(known_at[row]);
    const bool is_early = known_at[row] < periods.axis.values()[row];
    empty += is_empty ? 1 : 0;
    early += is_early ? 1 : 0;
    if (is_empty || is_early) known_at[row] = kNeverKnown;
  }
  const std::string name = quote(column.name());
  const std::string before =
      fmt::format("is before {} in {}", quote(periods.axis.name()), count_of(early, "row"));
  if (10 * early > known_at.size() - empty) {
    refuse_horizon(horizon, before,
                   "A label cannot be known before its prediction. The column must hold the time "
                   "at which it became known, and not the length of the wait.");
  }
  if (early > 0) {
    data.notes.push_back(fmt::format("{} {}; took those labels as never known.", name, before));
  }
  if (empty > 0) {
    data.notes.push_back(fmt::format("{} is empty in {}; took those labels as never known.", name,
                                     count_of(empty, "row")));
  }
  return {name, std::move(known_at)};
}

}  // namespace

// A table whose columns are numbered must not turn "6" into one of them.
bool names_a_column(const Table& table, const Declared& horizon) {
  return table.find(horizon.text).has_value() && !parse_duration(horizon.text);
}

bool has_countable_periods(const Dataset& data, const Periods& periods) {
  constexpr size_t kFewPeriods = 50;
  const size_t count = periods.order.count();
  if (count <= kFewPeriods) return true;
  const bool shared = data.table.rows() >= 3 * count;
  if (!periods.axis.rank_labels().empty()) return shared;
  const TimeSpacing spacing = spacing_of(distinct_times(periods.axis, periods.order));
  if (!holds_dates(periods.axis)) return shared || spacing.even_share >= 0.5;
  if (data.entities && entities_skip_most_periods(data, periods)) return false;
  if (spacing.median < kShortestDay) return spacing.even_share >= 0.75;
  return shared || spacing.even_share >= 0.5;
}

void bind_horizon(Dataset& data, const Declared& horizon) {
  if (!data.periods) {
    throw Error("MISSING_ROLE", fmt::format("{} needs a time column.", horizon.origin),
                "Name it with --time-column, or as prediction_time in the config.");
  }
  const Periods& periods = *data.periods;
  const std::optional<Duration> length = parse_duration(horizon.text);
  const std::string_view text = trim(horizon.text);
  if (!length && !data.table.find(horizon.text) && (text.empty() || is_ascii_digit(text.front()))) {
    refuse_horizon(horizon, "is neither a length of time nor a column", kHorizonForms);
  }
  Horizon bound = length ? horizon_of_length(data, periods, horizon, *length)
                         : horizon_from_column(data, periods, horizon);
  const size_t last = periods.order.count() - 1;
  if (std::ranges::min(bound.known_at) > periods.axis.values()[periods.order.first_rows[last]]) {
    refuse_horizon(horizon,
                   fmt::format("leaves no label known by the last of the {} in {}",
                               count_of(last + 1, "time"), quote(periods.axis.name())),
                   "Check its unit. If it is right, the table is too short to test a model in "
                   "order of time.");
  }
  data.horizon = std::move(bound);
}

}  // namespace assay
