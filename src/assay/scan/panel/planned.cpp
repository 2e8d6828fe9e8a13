#include "assay/scan/panel/planned.h"

#include <map>
#include <numeric>

namespace assay {
namespace {

bool goes_one_way(std::span<const double> values, double slack) {
  bool rises = false;
  bool falls = false;
  for (size_t i = 1; i < values.size(); ++i) {
    rises = rises || values[i] > values[i - 1] + slack;
    falls = falls || values[i] < values[i - 1] - slack;
  }
  return !(rises && falls);
}

struct Course {
  size_t lines = 0;
  size_t one_way = 0;
  size_t steady = 0;  // One way, by steps a row or a period that change one way too.
};

Course course_of(const Series& source, const Panel& panel, std::span<const Timeline> lines) {
  Course course;
  for (const Timeline line : lines) {
    const std::vector<double> cells = source.filled_cells(line);
    if (cells.size() < 3) continue;
    ++course.lines;
    if (!goes_one_way(cells, 0)) continue;
    std::vector<double> steps;
    for (size_t at = 1; at < line.size(); ++at) {
      const double step = source[line[at]] - source[line[at - 1]];
      const int32_t periods = panel.period(line[at]) - panel.period(line[at - 1]);
      if (!std::isnan(step) && periods > 0) steps.push_back(step / periods);
    }
    // A flag that turns on goes one way, but not to plan.
    if (std::ranges::count_if(steps, [](double step) { return step != 0; }) < 2) continue;
    ++course.one_way;
    const double slack = 4 * source.error(cells.front());
    std::vector<double> row_steps(cells.size());
    std::adjacent_difference(cells.begin(), cells.end(), row_steps.begin());
    course.steady +=
        goes_one_way(steps, slack) || goes_one_way(std::span(row_steps).subspan(1), slack) ? 1 : 0;
  }
  return course;
}

// Under a limit that every entity reaches, few reach it just once, and it is the one value that
// repeats. The maximum of a free series is like its other values.
bool piles_up(const HistoryEquation& equation, std::span<const Timeline> lines) {
  std::vector<double> statistics;
  std::map<double, size_t> entities_with;
  for (const Timeline line : lines) {
    statistics.push_back(Summary(*equation.source, line).get(equation.statistic, line).value);
    ++entities_with[statistics.back()];
  }
  size_t once = 0;
  size_t alone_repeats = 0;
  size_t others_repeat = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    std::vector<double> cells = equation.source->filled_cells(lines[i]);
    const size_t times = std::erase(cells, statistics[i]);
    std::ranges::sort(cells);
    const bool repeats = std::ranges::adjacent_find(cells) != cells.end();
    once += times <= 1 ? 1 : 0;
    // A floor that all share, such as zero, is nobody's own limit.
    if (2 * entities_with[statistics[i]] > lines.size()) continue;
    alone_repeats += times > 1 && !repeats ? 1 : 0;
    others_repeat += times <= 1 && repeats ? 1 : 0;
  }
  const bool has_ties_by_nature =
      equation.statistic == Statistic::kLast || equation.statistic == Statistic::kMedian;
  return (has_ties_by_nature ? once == 0 && 4 * entities_with.size() > lines.size()
                             : 50 * once < lines.size()) ||
         (5 * alone_repeats >= lines.size() && alone_repeats > 4 * others_repeat);
}

// Parts in cents do not add up to whole hundreds by accident.
bool is_rounder_than_its_source(const HistoryEquation& equation, std::span<const Timeline> lines) {
  if (equation.use != HistoryEquation::Use::kItself) return false;
  for (const double unit : {1.0, 10.0, 100.0, 1000.0}) {
    const auto is_round = [&](double value) {
      return std::abs(value - unit * std::rint(value / unit)) < 1e-6;
    };
    size_t round_statistics = 0;
    size_t round_sources = 0;
    for (const Timeline line : lines) {
      const Estimate whole = Summary(*equation.source, line).get(equation.statistic, line);
      round_statistics += whole.value != 0 && is_round(whole.value) ? 1 : 0;
      round_sources += std::ranges::all_of(equation.source->filled_cells(line), is_round) ? 1 : 0;
    }
    if (10 * round_statistics >= 9 * lines.size() && 2 * round_sources < lines.size()) return true;
  }
  return false;
}

// Whether the source is the entity's level plus, or times, a pattern that all entities share.
bool follows_one_pattern(const Series& source, std::span<const Timeline> lines) {
  size_t alike = 0;
  double last_offset = kNoValue;
  double last_ratio = kNoValue;
  for (const Timeline line : lines) {
    const double mean = Summary(source, line).get(Statistic::kMean).value;
    const double first = source[line.front()];
    const double slack = 4 * source.error(first) + 1e-9;
    alike += std::abs(first - mean - last_offset) <= slack ||
                     std::abs(first - mean * last_ratio) <= slack
                 ? 1
                 : 0;
    last_offset = first - mean;
    last_ratio = first == 0 ? kNoValue : first / mean;
  }
  return 10 * alike >= 8 * lines.size();
}

}  // namespace

bool is_cut_off(const Panel& panel) {
  std::vector<size_t> ending(panel.period_count() + 1);
  for (size_t i = 0; i < panel.count(); ++i) ++ending[panel.period(panel.line(i).back()) + 1];
  const size_t at_the_end = ending.back();
  ending.pop_back();
  return 5 * at_the_end >= panel.count() && at_the_end >= 3 * std::ranges::max(ending);
}

Plan possible_plan(const HistoryEquation& equation, const Panel& panel,
                   std::span<const Timeline> lines) {
  const Statistic statistic = equation.statistic;
  if (statistic == Statistic::kCount) return Plan::kLength;
  const Series& source = *equation.source;
  if (source.is_label()) return Plan::kNone;
  if (source.role() == Series::Role::kTime) return is_cut_off(panel) ? Plan::kNone : Plan::kLength;

  lines = lines.first(std::min<size_t>(lines.size(), 1000));
  const bool picks_a_cell =
      statistic == Statistic::kMax || statistic == Statistic::kMin || statistic == Statistic::kLast;
  if ((picks_a_cell || statistic == Statistic::kMedian) && piles_up(equation, lines)) {
    return Plan::kLimit;
  }
  if (!source.is_amount()) return Plan::kNone;
  const Course course = course_of(source, panel, lines);
  const auto is_usual = [&](size_t count) { return count > 0 && 10 * count >= 9 * course.lines; };
  const bool scheduled =
      is_usual(course.steady) || (picks_a_cell && is_usual(course.one_way) && !is_cut_off(panel)) ||
      is_rounder_than_its_source(equation, lines) || follows_one_pattern(source, lines);
  return scheduled ? Plan::kSchedule : Plan::kNone;
}

}  // namespace assay
