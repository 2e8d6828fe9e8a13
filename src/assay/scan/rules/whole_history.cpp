#include <algorithm>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/panel/planned.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr Rule kWholeHistory{
    .code = "WHOLE_HISTORY_STATISTIC",
    .category = Category::kTime,
    .severity = Severity::kCritical,
    .finds =
        "A column that is a statistic of another one, or of the target, over all of the entity's "
        "rows, or that was centred or scaled by one. A count, and what could be a term, a limit or "
        "a principal, is only suspected.",
    .why = "The entity's later rows are in it, and they had not happened yet.",
    .remedy = "Compute it over the rows so far, with an expanding window.",
};

std::string describe_history(const HistoryEquation& equation) {
  if (!equation.source) return "the number of rows";
  const std::string source =
      (equation.source->is_label() ? "the target " : "") + quote(equation.source->name());
  const std::string_view statistic = name_of(equation.statistic);
  switch (equation.use) {
    case HistoryEquation::Use::kItself:
      return fmt::format("the {} of {}", statistic, source);
    case HistoryEquation::Use::kSubtracted:
      return fmt::format("{} less its {}", source, statistic);
    case HistoryEquation::Use::kDivisor:
      return fmt::format("{} divided by its {}", source, statistic);
    default:
      return fmt::format("{} standardised", source);
  }
}

// A mean of the training labels alone leaves the held-out score honest. OWN_LABEL_ENCODING says so.
bool is_fitted_on_training_rows(const Dataset& data, const Panel& panel,
                                const HistoryEquation& equation, const HistoryFit& fit) {
  if (!data.split || !equation.source || !equation.source->is_label() ||
      equation.statistic != Statistic::kMean || equation.use != HistoryEquation::Use::kItself) {
    return false;
  }
  if (!data.split->column) return true;
  const std::vector<Part>& parts = data.split->parts;
  return parts.size() == panel.table().rows() &&
         std::ranges::none_of(fit.telling, [&](Timeline line) {
           return std::ranges::any_of(line, [&](Row row) {
             return (parts[row] == Part::kTest || parts[row] == Part::kValidation) &&
                    !std::isnan((*equation.source)[row]);
           });
         });
}

std::optional<Finding> judge_history(const Dataset& data, const Panel& panel,
                                     const HistoryEquation& equation, double needed) {
  const HistoryFit fit = fit_history(equation, panel);
  if (fit.surprise < needed || is_fitted_on_training_rows(data, panel, equation, fit)) return {};
  const Plan plan = possible_plan(equation, panel, fit.telling);
  Severity severity = Severity::kCritical;
  std::string_view doubt;
  if (plan == Plan::kLength) {
    severity = is_cut_off(panel) ? Severity::kHigh : Severity::kMedium;
    doubt = " That is honest only if it was fixed in advance, as a contract's term is.";
  } else if (plan != Plan::kNone) {
    severity = Severity::kMedium;
    doubt = plan == Plan::kLimit
                ? " That is honest only if it was fixed in advance, as a limit is."
                : " That is honest only if it was fixed in advance, as a schedule is.";
  }
  const std::string relation = describe_history(equation);
  Finding finding{
      .rule = &kWholeHistory,
      .severity = severity,
      .basis = plan == Plan::kNone ? Basis::kProved : Basis::kSuspected,
      .columns = {equation.column->name()},
      .message = fmt::format("{} equals {} over the entity's whole history, later rows included, "
                             "in {}.{}",
                             quote(equation.column->name()), relation,
                             count_of(fit.entities, "entity", "entities"), doubt),
      .evidence = {{"relation", relation},
                   {"rows", fit.rows},
                   {"entities", fit.entities},
                   {"entities_unlike_so_far", fit.telling.size()}}};
  if (equation.source) finding.evidence.emplace_back("source", equation.source->name());
  return finding;
}

void check_whole_history(const Scan& scan, ScanResult& result) {
  // FUTURE_VALUE says that a time is needed.
  if (!scan.data.periods) return;
  if (!scan.data.entities) {
    if (scan.settings.purpose != ScanPurpose::kScan) return;
    result.not_checked.push_back(
        {"Statistics of a whole history", "No entity was named (--entity)."});
    return;
  }
  const Panel panel(scan.data, true);
  if (panel.longest() < 2) return;
  const std::vector<Series> series = all_series(scan, panel.table());
  std::vector<std::vector<HistoryEquation>> by_column(series.size());
  for (const HistoryEquation& equation : screen_histories(panel, series)) {
    by_column[static_cast<size_t>(equation.column - series.data())].push_back(equation);
  }
  const double needed = surprise_needed(20 * series.size() * series.size(), 1e-5);
  std::vector<std::optional<Finding>> worst(series.size());
  parallel_for(series.size(), [&](size_t i) {
    for (const HistoryEquation& equation : by_column[i]) {
      std::optional<Finding>& kept = worst[i];
      std::optional<Finding> next = judge_history(scan.data, panel, equation, needed);
      if (next && (!kept || next->severity > kept->severity)) kept = std::move(next);
      if (kept && kept->severity == Severity::kCritical) return;
    }
  });
  for (std::optional<Finding>& finding : worst) {
    if (finding) result.findings.push_back(std::move(*finding));
  }
}

}  // namespace

const Check kWholeHistoryCheck{&kWholeHistory, check_whole_history};

}  // namespace assay
