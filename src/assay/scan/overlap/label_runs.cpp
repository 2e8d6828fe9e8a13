#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "assay/scan/overlap/label_window.h"
#include "assay/scan/wording.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr double kFalseRunAlarms = 1e-4;

// A stretch of one label whose start was seen.
struct LabelRun {
  size_t length = 0;
  bool ended = false;  // The other label was seen to follow.
  int32_t exit = -1;   // The period, if the entity leaves the table with it.
};

std::vector<LabelRun> runs_of_label(std::span<const LabelSeries> all, const Periods& periods,
                                    double label) {
  const auto last_period = static_cast<int32_t>(periods.order.count()) - 1;
  std::vector<LabelRun> runs;
  for (const LabelSeries& series : all) {
    const std::vector<double>& values = series.values;
    for (size_t start = 1; start < values.size(); ++start) {
      if (values[start] != label || values[start - 1] != 1 - label) continue;
      size_t end = start;
      while (end < values.size() && values[end] == label) ++end;
      const int32_t period = periods.order.codes[series.rows[end - 1]];
      const bool exits = end == values.size() && series.ends_entity && period < last_period;
      runs.push_back(
          {end - start, end < values.size() && values[end] == 1 - label, exits ? period : -1});
    }
  }
  return runs;
}

// By length: the runs that were seen to go on or to end there, and those that ended.
struct RunHazards {
  std::vector<size_t> at_risk{};
  std::vector<size_t> ended{};

  explicit RunHazards(std::span<const LabelRun> runs) {
    for (const LabelRun& run : runs) {
      at_risk.resize(std::max(at_risk.size(), run.length + 1));
      ended.resize(at_risk.size());
      ++at_risk[run.ended ? run.length : run.length - 1];
      ended[run.length] += run.ended ? 1 : 0;
    }
    std::partial_sum(at_risk.rbegin(), at_risk.rend(), at_risk.rbegin());
  }
};

size_t sum_between(std::span<const size_t> counts, size_t from, size_t to) {
  const auto part = counts.subspan(from, std::min(to, counts.size()) - from);
  return std::accumulate(part.begin(), part.end(), size_t{0});
}

// A persistent state is as likely to end after one period as after many, or more so.
std::optional<LabelWindow> find_shortest_run(std::span<const LabelRun> runs) {
  if (runs.empty()) return std::nullopt;
  const RunHazards hazards(runs);
  const size_t lengths = hazards.ended.size();
  const size_t all_ends = sum_between(hazards.ended, 1, lengths);
  const size_t all_risks = sum_between(hazards.at_risk, 1, lengths);
  size_t late_ends = all_ends;
  size_t late_risks = all_risks;
  double most = surprise_needed(1, kFalseRunAlarms);
  std::optional<LabelWindow> best;
  for (size_t length = 2; length < lengths; ++length) {
    late_ends -= hazards.ended[length - 1];
    late_risks -= hazards.at_risk[length - 1];
    if (hazards.ended[length] == 0) continue;
    const double surprise = binomial_surprise(late_ends, all_ends, share_of(late_risks, all_risks));
    if (surprise <= most) continue;
    most = surprise;
    // A window in days covers a varying number of working days.
    const size_t edge = length + length / 8 + 1;
    const double late = share_of(late_ends, late_risks);
    const bool abrupt = 20 * share_of(all_ends - late_ends, all_risks - late_risks) <= late &&
                        2 * share_of(sum_between(hazards.ended, length, edge),
                                     sum_between(hazards.at_risk, length, edge)) >=
                            late;
    best = abrupt ? std::optional(LabelWindow{WindowMark::kShortestRun, length, all_ends})
                  : std::nullopt;
  }
  return best;
}

std::optional<LabelWindow> find_run_before_exit(std::span<const LabelRun> runs) {
  // No length above one takes a larger share of runs that end at a steady rate.
  constexpr double kShareByChance = 0.25;
  constexpr size_t kFewestExitPeriods = 3;
  std::map<size_t, size_t> of_length;
  std::set<int32_t> exit_periods;
  size_t exits = 0;
  for (const LabelRun& run : runs) {
    if (run.exit < 0) continue;
    ++of_length[run.length];
    exit_periods.insert(run.exit);
    ++exits;
  }
  if (exit_periods.size() < kFewestExitPeriods) return std::nullopt;
  const auto [length, count] =
      *std::ranges::max_element(of_length, {}, [](const auto& entry) { return entry.second; });
  // Some entities leave for other reasons, but if the label mostly ends, exits are not its event.
  const auto ended = static_cast<size_t>(std::ranges::count(runs, true, &LabelRun::ended));
  if (length < 2 || 4 * count < 3 * exits || ended > count ||
      binomial_surprise(count, exits, kShareByChance) < surprise_needed(10, kFalseRunAlarms)) {
    return std::nullopt;
  }
  return LabelWindow{WindowMark::kRunBeforeExit, length, count};
}

// Seasons are evenly spaced; the waits between events are not.
bool are_evenly_long(std::span<const LabelRun> runs) {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const LabelRun& run : runs) {
    if (!run.ended) continue;
    count += 1;
    sum += static_cast<double>(run.length);
    squares += static_cast<double>(run.length * run.length);
  }
  return count >= 3 && squares * count < 1.09 * sum * sum;
}

}  // namespace

std::optional<LabelWindow> find_window_in_runs(std::span<const LabelSeries> all,
                                               const Periods& periods) {
  for (const double label : {1, 0}) {
    const std::vector<LabelRun> runs = runs_of_label(all, periods, label);
    if (auto window = find_run_before_exit(runs)) return window;
    const std::optional<LabelWindow> window = find_shortest_run(runs);
    if (window && !are_evenly_long(runs_of_label(all, periods, 1 - label)) &&
        !changes_recur(all, window->length)) {
      return window;
    }
  }
  return std::nullopt;
}

}  // namespace assay
