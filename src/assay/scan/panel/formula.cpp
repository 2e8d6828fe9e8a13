#include "assay/scan/panel/formula.h"

#include <fmt/core.h>

#include "assay/base/text.h"

namespace assay {
namespace {

using FormulaKind = Formula::Kind;

bool shares_its_period(const Panel& panel, Place place) {
  const int32_t period = panel.period(place.row());
  return period < 0 || (place.at > 0 && panel.period(place.line[place.at - 1]) == period) ||
         (place.at + 1 < place.line.size() && panel.period(place.line[place.at + 1]) == period);
}

double cell_at_offset(const Series& source, const Panel& panel, Place place, int offset,
                      bool by_period) {
  if (!by_period) {
    const size_t at = place.at + static_cast<size_t>(offset);
    return at < place.line.size() ? source[place.line[at]] : kNoValue;
  }
  const int32_t wanted = panel.period(place.row()) + offset;
  const size_t step = offset < 0 ? ~size_t{0} : 1;
  for (int taken = 0; taken <= std::abs(offset) && place.at < place.line.size(); ++taken) {
    if (panel.period(place.row()) == wanted) {
      return shares_its_period(panel, place) ? kNoValue : source[place.row()];
    }
    place.at += step;
  }
  return kNoValue;
}

Estimate change_between(FormulaKind kind, const Series& source, double from, double to) {
  const double error = source.error(from) + source.error(to);
  const auto ratio = [&](double above, double below) {
    const double value = above / below;
    return Estimate{value, (source.error(above) + std::abs(value) * source.error(below)) /
                                   std::max(std::abs(below) - source.error(below), 1e-300) +
                               1e-7 * std::abs(value)};
  };
  if (kind == FormulaKind::kRise) return {to - from, error};
  if (kind == FormulaKind::kFall) return {from - to, error};
  const Estimate times = kind == FormulaKind::kBackGrowth ? ratio(from, to) : ratio(to, from);
  switch (kind) {
    case FormulaKind::kRatio:
      return times;
    case FormulaKind::kPercent:
      return {100 * (times.value - 1), 100 * times.slack};
    case FormulaKind::kLogRatio:
      return {std::log(times.value), 2 * times.slack / times.value};
    default:
      return {times.value - 1, times.slack};
  }
}

Estimate window_at(const Formula& formula, const Series& source, const Panel& panel, Place place) {
  const auto at = static_cast<ptrdiff_t>(place.at);
  const ptrdiff_t first = formula.from == -Formula::kOpen ? 0 : at + formula.from;
  const ptrdiff_t last =
      formula.to == Formula::kOpen ? std::ssize(place.line) - 1 : at + formula.to;
  if (first < 0 || last >= std::ssize(place.line) || first > last) return {};
  if (formula.by_period) {
    for (ptrdiff_t i = std::min(first, at); i <= last; ++i) {
      if (panel.period(place.line[i]) != panel.period(place.row()) + i - at) return {};
    }
    if (shares_its_period(panel, {place.line, static_cast<size_t>(first)}) ||
        shares_its_period(panel, {place.line, static_cast<size_t>(last)})) {
      return {};
    }
  }
  const Timeline rows = place.line.subspan(first, last - first + 1);
  const Summary summary(source, rows);
  if (formula.by_period && summary.count() < rows.size()) return {};
  return summary.get(formula.statistic, rows);
}

Estimate next_filled(const Series& source, Place place) {
  constexpr size_t kLongestGap = 64;
  for (size_t at = place.at; at < std::min(place.line.size(), place.at + kLongestGap); ++at) {
    if (!std::isnan(source[place.line[at]])) return {source[place.line[at]]};
  }
  return {};
}

void add_windows(std::vector<Formula>& formulas, Statistic statistic, bool thorough) {
  const auto add = [&](int from, int to) {
    formulas.push_back({FormulaKind::kWindow, from, to, statistic});
  };
  for (int width = 2; width <= (thorough ? 31 : 24); ++width) {
    add(0, width - 1);
    add(1, width);
    add(1 - width, 0);
    if (width > 2) add(-(width / 2), (width - 1) / 2);
    // A trailing window that was shifted the wrong way.
    if (thorough && width > 4) add(2 - width, 1);
  }
  if (statistic == Statistic::kMedian) return;
  add(0, Formula::kOpen);
  add(1, Formula::kOpen);
  add(-Formula::kOpen, 0);
}

std::string describe_window(const Formula& formula) {
  const auto rows = [](int count) { return count_of(static_cast<size_t>(count), "row"); };
  if (formula.from == -Formula::kOpen) return "all rows so far, the row's own included";
  if (formula.to == Formula::kOpen) {
    return formula.from == 0 ? "the row and all later ones" : "all later rows";
  }
  if (formula.to == 0) return fmt::format("the row itself and {} before", rows(-formula.from));
  if (formula.from == 1) return fmt::format("the next {}", rows(formula.to));
  if (formula.from == 0) return fmt::format("the row and {} after", rows(formula.to));
  return fmt::format("a window from {} before to {} after", rows(-formula.from), formula.to);
}

}  // namespace

std::vector<Formula> formulas_up_to(size_t longest_timeline, bool thorough) {
  std::vector<Formula> formulas;
  for (int steps = 1; steps <= 31; ++steps) formulas.push_back({FormulaKind::kShift, steps, steps});
  for (const int steps : {36, 48, 52, 60}) formulas.push_back({FormulaKind::kShift, steps, steps});
  formulas.push_back({FormulaKind::kBackfill, 0, 1});
  for (const FormulaKind kind :
       {FormulaKind::kRise, FormulaKind::kFall, FormulaKind::kGrowth, FormulaKind::kPercent,
        FormulaKind::kBackGrowth, FormulaKind::kRatio, FormulaKind::kLogRatio}) {
    for (int steps = 1; steps <= (thorough ? 31 : 12); ++steps) {
      formulas.push_back({kind, 0, steps});
      formulas.push_back({kind, -steps, 0});
    }
  }
  for (const Statistic statistic :
       {Statistic::kMean, Statistic::kSum, Statistic::kMax, Statistic::kMin}) {
    add_windows(formulas, statistic, thorough);
  }
  if (thorough) {
    add_windows(formulas, Statistic::kStd, false);
    add_windows(formulas, Statistic::kMedian, false);
  }
  std::erase_if(formulas, [&](const Formula& formula) {
    return !formula.is_open() &&
           static_cast<size_t>(formula.to - std::min(formula.from, 0)) >= longest_timeline;
  });
  return formulas;
}

Estimate evaluate(const Formula& formula, const Series& source, const Panel& panel, Place place) {
  if (formula.kind == FormulaKind::kWindow) return window_at(formula, source, panel, place);
  if (formula.kind == FormulaKind::kBackfill) return next_filled(source, place);
  if (formula.by_period && shares_its_period(panel, place)) return {};
  const double to = cell_at_offset(source, panel, place, formula.to, formula.by_period);
  if (formula.kind == FormulaKind::kShift || std::isnan(to)) return {to};
  return change_between(formula.kind, source,
                        cell_at_offset(source, panel, place, formula.from, formula.by_period), to);
}

void evaluate(const Formula& formula, const Series& source, const Panel& panel,
              const Stretch& stretch, std::vector<Estimate>& estimates) {
  estimates.assign(stretch.end - stretch.begin, {});
  Summary summary(source);
  if (formula.from == -Formula::kOpen) {
    for (size_t at = 0; at < stretch.end; ++at) {
      summary.add(stretch.line[at]);
      if (at >= stretch.begin) estimates[at - stretch.begin] = summary.get(formula.statistic);
    }
  } else if (formula.to == Formula::kOpen) {
    const auto from = static_cast<size_t>(formula.from);
    for (size_t at = stretch.line.size(); at-- > stretch.begin + from;) {
      summary.add(stretch.line[at]);
      if (at - from < stretch.end) {
        estimates[at - from - stretch.begin] = summary.get(formula.statistic);
      }
    }
  } else {
    for (size_t at = stretch.begin; at < stretch.end; ++at) {
      estimates[at - stretch.begin] = evaluate(formula, source, panel, Place{stretch.line, at});
    }
  }
}

std::string describe(const Formula& formula, std::string_view source) {
  const std::string steps =
      count_of(static_cast<size_t>(formula.to > 0 ? formula.to : -formula.from),
               formula.by_period ? "period" : "row");
  switch (formula.kind) {
    case FormulaKind::kShift:
      return fmt::format("{} {} later", source, steps);
    case FormulaKind::kBackfill:
      return fmt::format("{} with its gaps filled from later rows", source);
    case FormulaKind::kWindow:
      return fmt::format("the {} of {} over {}", name_of(formula.statistic), source,
                         describe_window(formula));
    default:
      break;
  }

  return fmt::format("the {}change in {} from {}", formula.is_ratio() ? "relative " : "", source,
                     formula.to > 0 ? fmt::format("the row to {} later", steps)
                                    : fmt::format("{} earlier to the row itself", steps));
}

}  // namespace assay
