#include <algorithm>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/panel/agreement.h"
#include "assay/scan/panel/direction.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr Rule kFutureValue{
    .code = "FUTURE_VALUE",
    .category = Category::kTime,
    .severity = Severity::kCritical,
    .finds =
        "A column that equals another one, or the target, in later rows of the same entity: a "
        "shift, a change, or a forward or centred window; or a window of the target that takes in "
        "the row's own label. Where it could be an honest lag read backwards, it is only "
        "suspected.",
    .why = "Those values did not exist yet when the prediction was made.",
    .remedy =
        "Compute it from earlier rows only: shift by a positive step, and shift the target before "
        "taking a window of it.",
};

struct Lookahead {
  Equation equation;
  Ends ends{};
  Severity severity = Severity::kCritical;
  Agreement agreement{};
};

class LookaheadJudge {
 public:
  LookaheadJudge(const Panel& panel, std::span<const Series> series, const Equations& equations,
                 uint64_t seed)
      : panel_(&panel),
        series_(series),
        ends_(panel, series),
        sample_(panel.sample(2000, Random(seed, "agreement"))),
        surprise_needed_(surprise_needed(equations.tried, 1e-5)),
        by_column_(series.size()),
        is_lag_(series.size()) {
    std::vector<std::vector<Equation>> shifts_by_source(series.size());
    for (const Equation& equation : equations.found) {
      by_column_[index_of(equation.column)].push_back(equation);
      if (equation.formula.kind == Formula::Kind::kShift) {
        shifts_by_source[index_of(equation.source)].push_back(equation);
      }
    }
    parallel_for(series.size(), [&](size_t i) {
      is_lag_[i] =
          static_cast<uint8_t>(std::ranges::any_of(shifts_by_source[i], [&](const Equation& shift) {
            const Agreement agreement = measure_agreement(shift, panel, sample_);
            return agreement.holds && agreement.surprise > 0;
          }));
    });
  }

  size_t index_of(const Series* one) const { return static_cast<size_t>(one - series_.data()); }

  // The gravest equation that holds, and of those the plainest.
  std::optional<Lookahead> judge(size_t column) const {
    std::optional<Lookahead> worst;
    for (const Equation& equation : by_column_[column]) {
      Lookahead next{equation};
      if (!equation.source->is_label()) {
        next.ends = ends_.read(equation);
        const std::optional<Severity> severity = weigh(equation, next.ends);
        if (!severity || (worst && *severity <= worst->severity)) continue;
        next.severity = *severity;
      }
      if (!verify(next)) continue;
      worst = next;
      if (next.severity == Severity::kCritical) break;
    }
    return worst;
  }

 private:
  // A balance is the sum of the payments still to come, and known from the start.
  bool could_be_owed(const Equation& equation) const {
    if (equation.formula.to != Formula::kOpen || equation.formula.statistic != Statistic::kSum) {
      return false;
    }
    Summary amounts(*equation.source);
    for (const Stretch& stretch : sample_) {
      for (size_t at = stretch.begin; at < stretch.end; ++at) amounts.add(stretch.line[at]);
    }
    return amounts.get(Statistic::kMin).value * amounts.get(Statistic::kMax).value >= 0;
  }

  // Nothing if the source is what looks back.
  std::optional<Severity> weigh(const Equation& equation, const Ends& ends) const {
    if (ends.column_tail == Filler::kNone) return weigh_undirected(equation, ends);
    if (could_be_owed(equation)) return Severity::kMedium;
    if (ends.source_head == Filler::kNone || ends.column_tail == Filler::kCutWindow ||
        equation.formula.is_open() || equation.formula.kind == Formula::Kind::kBackfill) {
      return Severity::kCritical;
    }
    if (ends.column_tail != Filler::kEmpty) return Severity::kLow;
    // Many honest columns start from a constant, and a time is nobody's lag.
    return ends.source_head == Filler::kEmpty ? Severity::kMedium : Severity::kCritical;
  }

  std::optional<Severity> weigh_undirected(const Equation& equation, const Ends& ends) const {
    const Formula::Kind kind = equation.formula.kind;
    if (equation.source->role() == Series::Role::kTime) return std::nullopt;
    if (kind == Formula::Kind::kBackfill) return Severity::kMedium;
    if (ends.source_head != Filler::kNone) return std::nullopt;
    if (kind != Formula::Kind::kShift && is_lag_[index_of(equation.source)] != 0)
      return std::nullopt;
    if (NameWords(equation.source->name()).has("lag,lagged,prev,previous,prior,last,opening")) {
      return std::nullopt;
    }
    // Only a lag whose own source is not in the table could make a window honest.
    if (kind == Formula::Kind::kWindow && equation.formula.statistic != Statistic::kMedian &&
        !could_be_owed(equation))
      return Severity::kHigh;
    return NameWords(equation.column->name()).has("next,lead,future,forward,fwd,ahead")
               ? Severity::kMedium
               : Severity::kLow;
  }

  bool verify(Lookahead& lookahead) const {
    Agreement& agreement = lookahead.agreement;
    agreement = measure_agreement(lookahead.equation, *panel_, sample_);
    if (lookahead.severity > Severity::kLow && (agreement.holds || agreement.exceptions <= 2)) {
      agreement = measure_agreement(lookahead.equation, *panel_, panel_->whole());
    }
    return agreement.holds && agreement.surprise >= surprise_needed_;
  }

  const Panel* panel_;
  std::span<const Series> series_;
  EndReader ends_;
  std::vector<Stretch> sample_;
  double surprise_needed_;
  std::vector<std::vector<Equation>> by_column_;
  std::vector<uint8_t> is_lag_;
};

std::string say_direction(const Lookahead& lookahead, bool has_entities) {
  const auto& [column, source, formula] = lookahead.equation;
  if (source->is_label()) return "";
  if (lookahead.severity == Severity::kCritical) {
    return fmt::format(", and {} at the end of {}", name_of(lookahead.ends.column_tail),
                       has_entities && !lookahead.ends.ungrouped ? "each entity" : "the table");
  }
  if (formula.is_open()) return ". That is honest only if it was fixed in advance, as a balance is";
  return fmt::format(
      ". That is honest only if {} is what looks back, which the table does not show",
      quote(source->name()));
}

Finding lookahead_finding(const Lookahead& lookahead, bool has_entities) {
  const auto& [column, source, formula] = lookahead.equation;
  const Agreement& agreement = lookahead.agreement;
  const std::string relation =
      describe(formula, (source->is_label() ? "the target " : "") + quote(source->name()));
  const std::string share = agreement.exceptions == 0
                                ? "all"
                                : with_commas(agreement.rows - agreement.exceptions) + " of";
  return {.rule = &kFutureValue,
          .severity = lookahead.severity,
          .basis = lookahead.severity == Severity::kCritical ? Basis::kProved : Basis::kSuspected,
          .columns = {column->name()},
          .message = fmt::format("{} equals {} in {} {} compared{}.", quote(column->name()),
                                 relation, share, count_of(agreement.rows, "row"),
                                 say_direction(lookahead, has_entities)),
          .evidence = {{"source", source->name()},
                       {"relation", relation},
                       {"rows", agreement.rows},
                       {"exceptions", agreement.exceptions}}};
}

// Returns whether every equation was followed up.
bool find_lookaheads(const Scan& scan, bool by_entity, std::vector<Finding>& findings) {
  const Panel panel(scan.data, by_entity);
  if (panel.longest() < 2) return true;
  const std::vector<Series> series = all_series(scan, panel.table());
  const Equations equations = screen_formulas(panel, series, scan.settings.seed);
  if (equations.found.empty()) return true;
  const LookaheadJudge judge(panel, series, equations, scan.settings.seed);
  std::vector<std::optional<Lookahead>> judged(series.size());
  parallel_for(series.size(), [&](size_t i) {
    if (!series[i].is_label()) judged[i] = judge.judge(i);
  });
  for (const std::optional<Lookahead>& one : judged) {
    if (!one || one->equation.column->role() != Series::Role::kSuspect) continue;
    // An honest column can be worked back from a leak that was made of it.
    const std::optional<Lookahead>& of_source = judged[judge.index_of(one->equation.source)];
    if (of_source && of_source->severity >= one->severity &&
        of_source->equation.source == one->equation.column &&
        (of_source->severity > one->severity || of_source->equation.formula.is_open())) {
      continue;
    }
    Finding finding = lookahead_finding(*one, by_entity);
    const auto same = std::ranges::find(findings, finding.columns, &Finding::columns);
    if (same == findings.end()) {
      findings.push_back(std::move(finding));
    } else if (same->severity < finding.severity) {
      *same = std::move(finding);
    }
  }
  return !equations.cut_short;
}

void check_future_value(const Scan& scan, ScanResult& result) {
  const Dataset& data = scan.data;
  if (!data.periods) {
    if (data.entities || scan.settings.purpose == ScanPurpose::kScan) {
      result.not_checked.push_back(
          {"Values from later rows", "No time column was named (--time-column)."});
    }
    return;
  }
  bool finished = find_lookaheads(scan, data.entities.has_value(), result.findings);
  // A table of events is often sorted by time alone, and shifted in that order.
  if (data.entities && 2 * data.periods->order.count() > data.table.rows()) {
    finished = find_lookaheads(scan, false, result.findings) && finished;
  }
  if (!finished) {
    result.not_checked.push_back({"Some values from later rows", "Too many columns are alike."});
  }
}

}  // namespace

const Check kFutureValueCheck{&kFutureValue, check_future_value};

}  // namespace assay
