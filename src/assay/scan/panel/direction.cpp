#include "assay/scan/panel/direction.h"

#include <array>
#include <optional>

#include "assay/base/parallel.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr size_t kMostLinesRead = 5000;

struct EdgeTally {
  size_t seen = 0;
  size_t hits = 0;

  void add(std::optional<bool> hit) {
    seen += hit ? 1 : 0;
    hits += hit.value_or(false) ? 1 : 0;
  }
  bool is_all() const { return seen > 0 && 50 * hits >= 49 * seen; }
  bool is_hopeless() const { return seen - hits > 3 + seen / 10; }
};

// The outer `depth` rows at one end of some timelines. Those from `reach` on are the inside.
struct Edge {
  std::span<const Timeline> lines;
  bool at_tail;
  size_t depth;
  size_t reach;
  double surprise_needed;
  size_t far_end = 0;  // Rows at the other end that are not inside either.

  Place place(Timeline line, size_t distance) const {
    return {line, at_tail ? line.size() - 1 - distance : distance};
  }
};

// Whether `test` holds all along the edge, far more often than inside. `fitted` cells chose it.
template <class Test>
bool marks_the_edge(const Edge& edge, Test test, size_t fitted = 0) {
  EdgeTally outer;
  for (const Timeline line : edge.lines) {
    for (size_t distance = 0; distance < std::min(edge.depth, line.size()); ++distance) {
      outer.add(test(edge.place(line, distance)));
    }
    if (outer.is_hopeless()) return false;
  }
  if (!outer.is_all() || outer.hits <= fitted) return false;

  EdgeTally inner;
  const std::span lines =
      edge.lines.first(std::min<size_t>(edge.lines.size(), edge.at_tail ? 2000 : 64));
  const size_t span = std::max<size_t>(edge.at_tail ? 12 : 64, 2000 / lines.size());
  for (size_t distance = edge.reach; distance < edge.reach + span; ++distance) {
    EdgeTally ring;
    for (const Timeline line : lines) {
      if (distance + edge.far_end < line.size()) ring.add(test(edge.place(line, distance)));
    }
    // What also holds for everybody in some other period is the calendar's doing.
    if (edge.at_tail && ring.seen >= 8 && 2 * ring.seen >= lines.size() && ring.hits == ring.seen) {
      return false;
    }
    inner.seen += ring.seen;
    inner.hits += ring.hits;
  }
  const double rate = static_cast<double>(inner.hits + 1) / static_cast<double>(inner.seen + 2);
  const double surprise = binomial_surprise(outer.hits - fitted, outer.seen - fitted, rate);
  // A single series has one end, so all it can show is something that happens nowhere else.
  return surprise >= edge.surprise_needed ||
         (inner.hits == 0 && surprise >= surprise_needed(1, 0.02));
}

Filler filler_along(const Edge& edge, const Series& series) {
  using Hit = std::optional<bool>;
  if (marks_the_edge(edge, [&](Place place) -> Hit { return std::isnan(series[place.row()]); })) {
    return Filler::kEmpty;
  }
  const double constant = series[edge.place(edge.lines.front(), 0).row()];
  const auto is_constant = [&](Place place) -> Hit { return series[place.row()] == constant; };
  const bool is_usual_filler = constant == 0 || constant == -1 || constant == -999;
  if (marks_the_edge(edge, is_constant, is_usual_filler ? 0 : 1)) return Filler::kConstant;
  const auto repeats = [&](Place place) -> Hit {
    const size_t inward = edge.at_tail ? place.at - 1 : place.at + 1;
    if (inward >= place.line.size() || place.line.size() <= edge.reach) return std::nullopt;
    if (std::isnan(series[place.row()])) return std::nullopt;
    return series[place.row()] == series[place.line[inward]];
  };
  return marks_the_edge(edge, repeats) ? Filler::kRepeated : Filler::kNone;
}

// A balance that runs down to nothing ends in a constant without being filled in.
bool runs_to_its_end(const Series& series, std::span<const Timeline> lines) {
  EdgeTally steady;
  for (const Timeline line : lines.first(std::min<size_t>(lines.size(), 200))) {
    bool rises = false;
    bool falls = false;
    for (size_t at = line.size() - std::min<size_t>(line.size(), 24) + 1; at < line.size(); ++at) {
      rises = rises || series[line[at]] > series[line[at - 1]];
      falls = falls || series[line[at]] < series[line[at - 1]];
    }
    if (line.size() > 2 && (rises || falls)) steady.add(rises != falls);
  }
  return series.is_amount() && 10 * steady.hits >= 9 * steady.seen;
}

Filler head_of(const Series& source, std::span<const Timeline> lines, size_t depth) {
  const std::span some = lines.first(std::min<size_t>(lines.size(), 256));
  return filler_along({some, false, depth, depth, surprise_needed(1, 0.05)}, source);
}

}  // namespace

std::string_view name_of(Filler filler) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"is not filled in", "is empty", "holds one constant",
                                       "repeats its previous value", "has the window cut short"});
  return kNames.at(static_cast<size_t>(filler));
}

EndReader::EndReader(const Panel& panel, std::span<const Series> series)
    : panel_(&panel),
      series_(series),
      lines_(panel.some_lines(kMostLinesRead)),
      surprise_needed_(surprise_needed(series.size(), 1e-4)),
      heads_(series.size()) {
  parallel_for(series.size(), [&](size_t i) { heads_[i] = head_of(series[i], lines_, 1); });
}

Filler EndReader::tail_of(const Equation& equation, std::span<const Timeline> lines) const {
  using Hit = std::optional<bool>;
  const Series& column = *equation.column;
  const Series& source = *equation.source;
  const Formula& formula = equation.formula;
  Edge edge{lines,
            true,
            1,
            formula.reach(),
            surprise_needed_,
            static_cast<size_t>(std::max(0, -formula.from))};
  if (formula.kind == Formula::Kind::kBackfill) {
    const auto is_empty = [&](Place place) -> Hit {
      return std::isnan(source[place.row()]) ? Hit(std::isnan(column[place.row()])) : std::nullopt;
    };
    return marks_the_edge(edge, is_empty) ? Filler::kEmpty : Filler::kNone;
  }
  const auto is_cut = [&](Place place) -> Hit {
    const Formula cut{Formula::Kind::kWindow, formula.from, 0, formula.statistic};
    const Estimate estimate = evaluate(cut, source, *panel_, place);
    return estimate.known() ? Hit(column.agrees(column[place.row()], estimate)) : std::nullopt;
  };
  if (formula.kind == Formula::Kind::kWindow && marks_the_edge(edge, is_cut)) {
    return Filler::kCutWindow;
  }
  Filler filler = filler_along(edge, column);
  if (filler == Filler::kNone && edge.reach > 1) {
    edge.depth = edge.reach;
    filler = filler_along(edge, column);
  }
  return filler == Filler::kConstant && runs_to_its_end(column, lines) ? Filler::kNone : filler;
}

bool EndReader::runs_on(const Equation& equation) const {
  if (panel_->count() < 2 || equation.formula.is_open()) return false;
  Formula formula = equation.formula;
  formula.by_period = false;
  const Timeline joined = panel_->joined();
  EdgeTally across;
  size_t changes = 0;
  double previous = kNoValue;
  for (const Timeline line : std::span(lines_).first(std::min<size_t>(lines_.size(), 200))) {
    const Place last{joined, static_cast<size_t>(&line.back() - joined.data())};
    const Estimate estimate = evaluate(formula, *equation.source, *panel_, last);
    const double cell = (*equation.column)[last.row()];
    if (!estimate.known() || std::isnan(cell)) continue;
    across.add(equation.column->agrees(cell, estimate));
    changes += std::exchange(previous, cell) != cell ? 1 : 0;
    if (across.is_hopeless()) return false;
  }
  return across.is_all() && changes >= std::min<size_t>(8, lines_.size() - 1);
}

// It was computed on these very rows, so one of the table's two ends must show it.
Ends EndReader::read_ungrouped(const Equation& equation) const {
  const std::array joined{panel_->joined()};
  const size_t reach = equation.formula.reach();
  const auto is_empty = [](const Series& series, Timeline rows) {
    return std::ranges::all_of(rows, [&](Row row) { return std::isnan(series[row]); });
  };
  if (is_empty(*equation.source, joined[0].first(reach)))
    return {tail_of(equation, joined), Filler::kEmpty, true};
  const Filler tail = is_empty(*equation.column, joined[0].last(reach)) ? Filler::kEmpty
                                                                        : tail_of(equation, joined);
  const Filler head = head_of(*equation.source, joined, reach);
  return {tail, head, true};
}

Ends EndReader::read(const Equation& equation) const {
  const Filler tail = tail_of(equation, lines_);
  if (tail != Filler::kNone)
    return {tail, head_of(*equation.source, lines_, equation.formula.reach())};
  Ends ends = runs_on(equation) ? read_ungrouped(equation) : Ends();
  if (ends.column_tail == Filler::kNone && ends.source_head == Filler::kNone) {
    ends.source_head = heads_[static_cast<size_t>(equation.source - series_.data())];
  }
  return ends;
}

}  // namespace assay
