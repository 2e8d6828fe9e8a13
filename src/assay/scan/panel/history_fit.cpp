#include "assay/scan/panel/history_fit.h"

#include <array>

#include "assay/base/parallel.h"
#include "assay/scan/panel/sieve.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

using HistoryUse = HistoryEquation::Use;

constexpr auto kHistoryForms = std::to_array<std::pair<Statistic, HistoryUse>>({
    {Statistic::kMean, HistoryUse::kItself},
    {Statistic::kMax, HistoryUse::kItself},
    {Statistic::kSum, HistoryUse::kItself},
    {Statistic::kMin, HistoryUse::kItself},
    {Statistic::kLast, HistoryUse::kItself},
    {Statistic::kMedian, HistoryUse::kItself},
    {Statistic::kStd, HistoryUse::kItself},
    {Statistic::kPopulationStd, HistoryUse::kItself},
    {Statistic::kVariance, HistoryUse::kItself},
    {Statistic::kRange, HistoryUse::kItself},
    {Statistic::kCount, HistoryUse::kItself},
    {Statistic::kMean, HistoryUse::kSubtracted},
    {Statistic::kMedian, HistoryUse::kSubtracted},
    {Statistic::kMean, HistoryUse::kDivisor},
    {Statistic::kSum, HistoryUse::kDivisor},
    {Statistic::kMax, HistoryUse::kDivisor},
    {Statistic::kStd, HistoryUse::kStandardised},
    {Statistic::kPopulationStd, HistoryUse::kStandardised},
});

// One entity's side of an equation.
class EntityHistory {
 public:
  EntityHistory(const HistoryEquation& equation, Timeline line, const Summary* summary)
      : source_(equation.source), use_(equation.use), whole_{static_cast<double>(line.size())} {
    tells_ = line.size() > 1;
    if (!summary) return;
    whole_ = summary->get(equation.statistic, line);
    mean_ = summary->get(Statistic::kMean);
    const auto first =
        std::ranges::find_if(line, [&](Row row) { return !std::isnan((*source_)[row]); });
    if (equation.statistic == Statistic::kCount) return;
    tells_ =
        summary->varies() && whole_.known() &&
        Summary(*source_, {first, 1}).get(equation.statistic, {first, 1}).value != whole_.value;
  }

  bool tells() const { return tells_; }
  double statistic() const { return whole_.value; }

  Estimate at(Row row) const {
    if (use_ == HistoryUse::kItself || !source_) return whole_;
    Estimate cell{(*source_)[row], source_->error((*source_)[row])};
    if (use_ == HistoryUse::kSubtracted)
      return {cell.value - whole_.value, cell.slack + whole_.slack};
    if (use_ == HistoryUse::kStandardised)
      cell = {cell.value - mean_.value, cell.slack + mean_.slack};
    const double ratio = cell.value / whole_.value;
    const double below = whole_.slack + source_->error(whole_.value);
    if (std::abs(whole_.value) <= 2 * below) return {};
    return {ratio, (cell.slack + std::abs(ratio) * below) / (std::abs(whole_.value) - below)};
  }

 private:
  const Series* source_;
  HistoryUse use_;
  Estimate whole_;
  Estimate mean_;
  bool tells_ = false;
};

bool suits_history(const Series& source, Statistic statistic, HistoryUse use) {
  if (source.role() == Series::Role::kTime) return statistic == Statistic::kLast;
  if (source.is_amount() && source.column().type() != ColumnType::kTime) return true;
  return use == HistoryUse::kItself &&
         (statistic == Statistic::kLast || statistic == Statistic::kCount ||
          (source.is_amount() && (statistic == Statistic::kMax || statistic == Statistic::kMin)));
}

class HistoryScreen {
 public:
  HistoryScreen(const Panel& panel, std::span<const Series> series)
      : panel_(&panel),
        lines_(panel.some_lines(std::clamp<size_t>(30'000 / series.size(), 128, 1000))),
        index_(suspects_of(series), first_rows()) {}

  std::vector<HistoryEquation> search(const Series* source) const {
    std::vector<HistoryEquation> found;
    Sieve sieve(index_);
    std::vector<Summary> summaries;
    if (!source) {
      try_form({nullptr, nullptr, Statistic::kCount}, lines_, summaries, sieve, found);
      return found;
    }
    const std::vector<Timeline> lines = lines_for(*source);
    for (const auto& [statistic, use] : kHistoryForms) {
      if (!suits_history(*source, statistic, use)) continue;
      if (statistic == Statistic::kCount && !has_gaps(*source)) continue;
      try_form({nullptr, source, statistic, use}, statistic == Statistic::kCount ? lines_ : lines,
               summaries, sieve, found);
    }
    return found;
  }

 private:
  static constexpr size_t kEnoughEntities = 24;

  static std::vector<const Series*> suspects_of(std::span<const Series> series) {
    std::vector<const Series*> suspects;
    for (const Series& one : series) {
      if (one.role() == Series::Role::kSuspect) suspects.push_back(&one);
    }
    return suspects;
  }

  std::vector<Row> first_rows() const {
    std::vector<Row> rows;
    rows.reserve(lines_.size());
    for (const Timeline line : lines_) rows.push_back(line.front());
    return rows;
  }

  bool has_gaps(const Series& source) const {
    return std::ranges::any_of(lines_, [&](Timeline line) { return std::isnan(source[line[1]]); });
  }

  // Those in which the source moves, and every fourth one in which it need not. A rare label is
  // sought in the whole table.
  std::vector<Timeline> lines_for(const Series& source) const {
    constexpr size_t kRowsLookedAt = 2000;
    std::vector<Timeline> lines;
    const size_t turns = source.is_label() ? panel_->count() : lines_.size();
    for (size_t turn = 0; turn < turns && lines.size() < 2 * kEnoughEntities; ++turn) {
      const Timeline line = source.is_label() ? panel_->scattered(turn) : lines_[turn];
      Summary so_far(source);
      for (size_t at = 0; at < std::min(line.size(), kRowsLookedAt) && !so_far.varies(); ++at) {
        so_far.add(line[at]);
      }
      if (so_far.varies() || lines.size() % 4 == 3) lines.push_back(line);
    }
    return lines;
  }

  // `summaries` are those of `lines`, as far as they were needed.
  static void try_form(HistoryEquation equation, std::span<const Timeline> lines,
                       std::vector<Summary>& summaries, Sieve& sieve,
                       std::vector<HistoryEquation>& found) {
    const Series* source = equation.source;
    const bool cached = source != nullptr && equation.statistic != Statistic::kCount;
    sieve.reset();
    size_t telling = 0;
    for (size_t i = 0; i < lines.size() && telling < kEnoughEntities; ++i) {
      if (cached && i == summaries.size()) summaries.emplace_back(*source, lines[i]);
      std::optional<Summary> summary;
      if (source) summary = cached ? summaries[i] : Summary(*source, lines[i]);
      const EntityHistory history(equation, lines[i], summary ? &*summary : nullptr);
      const Estimate estimate = history.at(lines[i].front());
      if (!estimate.known()) continue;
      if (!sieve.keep(lines[i].front(), estimate)) return;
      telling += history.tells() ? 1 : 0;
    }
    if (telling < 3) return;
    for (const Series* column : sieve.left()) {
      equation.column = column;
      if (column != source) found.push_back(equation);
    }
  }

  const Panel* panel_;
  std::vector<Timeline> lines_;
  CellIndex index_;
};

// A hash of text has no scale on which to be near, and dates may come by the month.
double least_step_of(ColumnType type) {
  switch (type) {
    case ColumnType::kText:
      return std::numeric_limits<double>::infinity();
    case ColumnType::kTime:
      return 31 * kSecondsPerDay;
    case ColumnType::kReal:
      return 0;
    default:
      return 1;
  }
}

// One entity's rows against their estimates.
struct HistoryMatch {
  size_t rows = 0;
  bool agrees = true;
  double blur = 0;    // The width of the values that would have agreed as well.
  double spread = 0;  // Of the column.
};

HistoryMatch match_history(const Series& column, const EntityHistory& history, Timeline line) {
  HistoryMatch match;
  Summary cells(column);
  for (const Row row : line) {
    const Estimate estimate = history.at(row);
    if (!estimate.known() || !std::isfinite(column[row])) continue;
    cells.add(row);
    match.agrees = match.agrees && column.agrees(column[row], estimate);
    match.blur = std::max(match.blur, 2 * (column.tolerance(estimate.value) + estimate.slack));
  }
  match.rows = cells.count();
  match.spread = cells.get(Statistic::kRange).value;
  return match;
}

// Either many entities depart from the usual value, or a few hit values that are hard to hit.
double surprise_of_statistics(std::vector<double> statistics, size_t telling, double blur,
                              double least_step) {
  if (statistics.empty()) return 0;
  std::ranges::sort(statistics);
  const size_t entities = statistics.size();
  const double usual = statistics[entities / 2];
  const auto departing = static_cast<size_t>(std::ranges::count_if(
      statistics, [&](double value) { return std::abs(value - usual) > 1.5 * blur; }));
  const size_t unusual = std::min({departing, telling, entities / 2});
  const double range = statistics.back() - statistics.front();
  const size_t distinct = entities - std::ranges::unique(statistics).size();
  const auto values = static_cast<double>(std::clamp<size_t>(telling, 1, distinct));
  const double choices = range / values / std::max({blur, least_step, 1e-300});
  return std::max(unusual >= 8 ? log_choose(entities, unusual) : 0,
                  (values - 1) * std::log(std::clamp(choices, 1.0, 1e6)));
}

}  // namespace

std::vector<HistoryEquation> screen_histories(const Panel& panel, std::span<const Series> series) {
  const HistoryScreen screen(panel, series);
  std::vector<std::vector<HistoryEquation>> by_source(series.size() + 1);
  parallel_for(by_source.size(), [&](size_t i) {
    by_source[i] = screen.search(i < series.size() ? &series[i] : nullptr);
  });
  std::vector<HistoryEquation> found;
  for (const auto& some : by_source) found.insert(found.end(), some.begin(), some.end());
  return found;
}

HistoryFit fit_history(const HistoryEquation& equation, const Panel& panel) {
  const Series& column = *equation.column;
  const bool is_itself = equation.use == HistoryUse::kItself;
  HistoryFit fit;
  size_t exceptions = 0;
  std::vector<double> statistics;
  double blur = 0;
  for (size_t turn = 0; turn < panel.count(); ++turn) {
    const Timeline line = panel.scattered(turn);
    std::optional<Summary> summary;
    if (equation.source) summary.emplace(*equation.source, line);
    const EntityHistory history(equation, line, summary ? &*summary : nullptr);
    const HistoryMatch match = match_history(column, history, line);
    if (!match.agrees && ++exceptions > 4 + fit.entities / 20) return {};
    // A value that is only written into the last row is known by then.
    if (!match.agrees || match.rows < std::min<size_t>(2, line.size())) continue;
    fit.rows += match.rows;
    ++fit.entities;
    // Scaling a coarsely rounded source can leave so much slack that anything fits.
    if (!is_itself && match.spread < 4 * match.blur) continue;
    if (history.tells()) fit.telling.push_back(line);
    statistics.push_back(history.statistic());
    blur = std::max(blur, is_itself ? match.blur : 2 * equation.source->error(history.statistic()));
  }
  if (100 * exceptions > fit.telling.size()) return {};
  fit.surprise = surprise_of_statistics(std::move(statistics), fit.telling.size(), blur,
                                        least_step_of(column.column().type()));
  return fit;
}

}  // namespace assay
