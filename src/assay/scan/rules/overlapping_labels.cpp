#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/contract/horizon.h"
#include "assay/scan/checks.h"
#include "assay/scan/overlap/label_window.h"
#include "assay/scan/overlap/unripe_label.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kOverlappingLabels{
    .code = "OVERLAPPING_LABELS",
    .category = Category::kTime,
    .severity = Severity::kHigh,
    .finds =
        "Labels computed over a window of several periods, with no horizon given or a shorter one. "
        "It is proved, and critical, for a feature that holds an earlier label before the horizon "
        "has passed.",
    .why =
        "Neighbouring rows then share most of their outcome, so the last training rows tell the "
        "first test labels, and even noise seems predictable.",
    .remedy =
        "Give the window with --horizon, and leave a gap that long between training and test rows.",
};

struct WindowInSeries {
  LabelWindow window;
  std::vector<LabelSeries> series;
};

std::optional<WindowInSeries> find_label_window(const Dataset& data, const Periods& periods,
                                                std::vector<LabelSeries> all) {
  const auto all_values = [&](auto test) {
    return std::ranges::all_of(all, [&](const LabelSeries& series) {
      return std::ranges::all_of(series.values, [&](double v) { return std::isnan(v) || test(v); });
    });
  };
  const bool binary = all_values([](double value) { return value == 0 || value == 1; });
  const bool coarse = binary || (data.target.kind != TargetKind::kNumeric &&
                                 all_values([](double v) { return v == std::floor(v); }));
  std::optional<LabelWindow> window = binary ? find_window_in_runs(all, periods) : std::nullopt;
  if (!window) window = find_window_in_changes(all, periods, coarse);
  if (!window && binary) window = find_window_in_drift(all);
  if (!window) return std::nullopt;
  return WindowInSeries{*window, std::move(all)};
}

// In each entity's labels, or else in what the rows of a period share.
std::optional<WindowInSeries> find_any_window(const Dataset& data, const Periods& periods,
                                              const std::optional<Timelines>& timelines) {
  for (const std::vector<double>& labels : label_numbers(data)) {
    if (timelines && data.entities &&
        (!period_decides_label(periods, labels) || !steps_by_period(*timelines, periods))) {
      auto found =
          find_label_window(data, periods, series_of_entities(*timelines, periods, labels));
      if (found) return found;
    }
    if (auto found = find_label_window(data, periods, {series_of_periods(periods, labels)})) {
      return found;
    }
  }
  return std::nullopt;
}

// Calls visit(first, last) with the rows of each two points that are `lag` apart.
template <class Visit>
void for_each_span(std::span<const LabelSeries> all, size_t lag, Visit visit) {
  for (const LabelSeries& series : all) {
    for (size_t i = lag; i < series.values.size(); ++i) {
      if (std::isnan(series.values[i - lag] + series.values[i])) continue;
      visit(series.rows[i - lag], series.rows[i]);
    }
  }
}

// As --horizon takes it.
std::string spell_horizon(const Dataset& data, const Periods& periods,
                          const WindowInSeries& found) {
  const size_t length = found.window.length;
  std::vector<double> spans;
  size_t in_step = 0;
  for_each_span(found.series, length, [&](Row first, Row last) {
    spans.push_back(periods.axis.values()[last] - periods.axis.values()[first]);
    const int32_t steps = periods.order.codes[last] - periods.order.codes[first];
    in_step += static_cast<size_t>(steps) == length ? 1 : 0;
  });
  if (2 * in_step >= spans.size() && (spans.empty() || has_countable_periods(data, periods))) {
    return std::to_string(length);
  }
  const auto longer = spans.begin() + std::ssize(spans) * 9 / 10;
  std::ranges::nth_element(spans, longer);
  if (periods.axis.type() != ColumnType::kTime) return fmt::format("{}units", std::ceil(*longer));
  if (*longer >= kSecondsPerDay) return fmt::format("{}d", std::ceil(*longer / kSecondsPerDay));
  return fmt::format("{}s", std::ceil(*longer));
}

// Whether the horizon takes labels for known while their window still has a period to run.
bool falls_short(const Horizon& horizon, const Periods& periods, const WindowInSeries& found) {
  size_t spans = 0;
  size_t known = 0;
  for_each_span(found.series, found.window.length - 1, [&](Row first, Row last) {
    ++spans;
    known += horizon.known_at[first] <= periods.axis.values()[last] ? 1 : 0;
  });
  return 10 * known > 9 * spans;
}

std::string describe_window_mark(const LabelWindow& window) {
  if (window.mark == WindowMark::kEcho) {
    return fmt::format("its changes are undone {} rows later (correlation {:.2f})", window.length,
                       window.correlation);
  }
  if (window.mark == WindowMark::kDrift) {
    return fmt::format("an entity's labels grow apart for {} rows and then no further",
                       window.length);
  }
  if (window.mark == WindowMark::kRunBeforeExit) {
    return fmt::format("{} have one class in exactly their last {} rows",
                       count_of(window.runs, "entity", "entities"), window.length);
  }
  return fmt::format("of {} of one class, next to none is shorter than {} rows",
                     count_of(window.runs, "run"), window.length);
}

Finding report_window(const Scan& scan, const Periods& periods, const WindowInSeries& found) {
  const std::string horizon = spell_horizon(scan.data, periods, found);
  const LabelWindow& window = found.window;
  Finding finding{
      .rule = &kOverlappingLabels,
      .severity = Severity::kHigh,
      .basis = Basis::kSuspected,
      .message = fmt::format(
          "The target {} seems to be computed over overlapping windows{}: {}. That points to "
          "--horizon {}.",
          quote(scan.target().name()),
          scan.data.horizon ? " longer than the horizon of " + scan.data.horizon->text : "",
          describe_window_mark(window), horizon),
      .evidence = {{"window", window.length}, {"suggested_horizon", horizon}}};
  if (window.mark == WindowMark::kEcho) {
    finding.evidence.emplace_back("correlation", round_evidence(window.correlation));
  } else if (window.mark != WindowMark::kDrift) {
    finding.evidence.emplace_back("runs", window.runs);
  }
  return finding;
}

Finding report_unripe_label(const Scan& scan, const Horizon& horizon, const UnripeLabel& found) {
  return {.rule = &kOverlappingLabels,
          .severity = Severity::kCritical,
          .basis = Basis::kProved,
          .columns = {found.feature->name()},
          .message = fmt::format(
              "{} equals the target {} of {} earlier in {} where, by the horizon of {}, that label "
              "was not yet known.",
              quote(found.feature->name()), quote(scan.target().name()), count_of(found.lag, "row"),
              count_of(found.rows, "row"), horizon.text),
          .evidence = {{"lag", found.lag}, {"rows", found.rows}, {"exceptions", found.exceptions}},
          .remediation = "Lag the target by at least the horizon, or drop the column."};
}

// As it would under a window, but also if it is a lasting state.
bool persists(const Dataset& data, const Periods& periods, const Timelines& timelines) {
  const std::vector<std::vector<double>> labels = label_numbers(data);
  if (labels.empty()) return false;
  const std::vector<LabelSeries> all = series_of_entities(timelines, periods, labels.front());
  const auto distance = [&](size_t lag) {
    double sum = 0;
    double spans = 0;
    for_each_span(all, lag, [&](Row first, Row last) {
      sum += std::abs(labels.front()[first] - labels.front()[last]);
      ++spans;
    });
    return spans >= 100 ? sum / spans : 0;
  };
  const double next = distance(1);
  return next > 0 && next < 0.65 * std::max(distance(3), distance(6));
}

void check_overlapping_labels(const Scan& scan, ScanResult& result) {
  const Dataset& data = scan.data;
  if (!data.periods) return;
  const Periods& periods = *data.periods;
  std::optional<Timelines> timelines;
  if (data.entities || data.horizon) timelines.emplace(data.entities, periods);
  if (data.horizon && timelines) {
    for (const UnripeLabel& found : find_unripe_labels(scan, *timelines, periods, *data.horizon)) {
      result.findings.push_back(report_unripe_label(scan, *data.horizon, found));
    }
  }
  const std::optional<WindowInSeries> found = find_any_window(data, periods, timelines);
  if (found && (!data.horizon || falls_short(*data.horizon, periods, *found))) {
    result.findings.push_back(report_window(scan, periods, *found));
  }
  if (!found && !data.horizon && timelines && persists(data, periods, *timelines)) {
    result.not_checked.push_back(
        {"Labels that overlap",
         "The target persists from period to period. If it covers several, pass --horizon."});
  }
}

}  // namespace

const Check kOverlappingLabelsCheck{&kOverlappingLabels, check_overlapping_labels};

}  // namespace assay
