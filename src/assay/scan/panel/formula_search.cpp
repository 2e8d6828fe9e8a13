#include "assay/scan/panel/formula_search.h"

#include <algorithm>

#include "assay/base/parallel.h"
#include "assay/scan/panel/sieve.h"

namespace assay {
namespace {

constexpr size_t kMostAnchors = 256;
constexpr size_t kMostEquationsOfASource = 2000;

bool changes_at(const Series& source, Place place) {
  const double cell = source[place.row()];
  return place.at > 0 && !std::isnan(cell) && cell != source[place.line[place.at - 1]];
}

// Year dummies and calendar columns are shifts of each other, and known in advance.
bool follows_the_period(const Series& series, const Panel& panel,
                        std::span<const std::pair<Row, Row>> contemporaries) {
  return !series.is_label() && series.role() != Series::Role::kTime &&
         contemporaries.size() >= std::min<size_t>(panel.table().rows() / 4, 200) &&
         std::ranges::all_of(contemporaries, [&](const std::pair<Row, Row>& pair) {
           const double first = series[pair.first];
           const double second = series[pair.second];
           return first == second || (std::isnan(first) && std::isnan(second));
         });
}

class FormulaScreen {
 public:
  FormulaScreen(const Panel& panel, std::span<const Series> series, uint64_t seed)
      : panel_(&panel),
        is_wide_(series.size() > kMostColumnsSearchedFully),
        formulas_(formulas_up_to(panel.longest(), !is_wide_)),
        places_(sample_places(series.size(), seed)),
        contemporaries_(pair_by_period()),
        index_(columns_of(series), rows_of_places()) {}

  size_t formulas() const { return formulas_.size(); }

  std::vector<Equation> search(const Series& source) const {
    std::vector<Equation> found;
    if (follows_the_period(source, *panel_, contemporaries_)) return found;
    const std::vector<Place> anchors = anchors_of(source);
    if (anchors.empty()) return found;
    const bool has_holes =
        !panel_->is_regular() || std::ranges::any_of(anchors, [&](const Place& place) {
          // A wide table's many lags all start empty, which is no hole.
          return std::isnan(source[place.line[place.at - 1]]) &&
                 (!is_wide_ || !std::isnan(source[place.line.front()]));
        });
    const auto zeros = std::ranges::count_if(
        anchors, [&](const Place& place) { return source[place.row()] == 0; });
    const bool is_often_zero = 3 * zeros > std::ssize(anchors);
    Sieve sieve(index_);
    for (Formula formula : formulas_) {
      if (is_often_zero && formula.is_ratio()) continue;
      if (!suits(formula, source) || found.size() > kMostEquationsOfASource) continue;
      try_formula(formula, source, anchors, sieve, found);
      formula.by_period = true;
      const bool differs = formula.kind == Formula::Kind::kWindow
                               ? has_holes && !formula.is_open()
                               : !panel_->is_regular() && formula.kind != Formula::Kind::kBackfill;
      if (differs) try_formula(formula, source, anchors, sieve, found);
    }
    return found;
  }

 private:
  static constexpr size_t kMostColumnsSearchedFully = 256;

  static bool suits(const Formula& formula, const Series& source) {
    if (source.role() == Series::Role::kTime) {
      return formula.to == 1 && !formula.is_open() &&
             (formula.kind == Formula::Kind::kShift || formula.kind == Formula::Kind::kRise ||
              formula.kind == Formula::Kind::kFall);
    }
    if (formula.to == 0 && !source.is_label()) return false;
    // The median of a label that stays on is a mean of its lags.
    if (formula.statistic == Statistic::kMedian && formula.from < 0 && source.is_label())
      return false;
    return source.is_amount() || formula.kind == Formula::Kind::kShift ||
           formula.kind == Formula::Kind::kBackfill;
  }

  static std::vector<const Series*> columns_of(std::span<const Series> series) {
    std::vector<const Series*> columns;
    for (const Series& one : series) {
      if (one.role() != Series::Role::kTime) columns.push_back(&one);
    }
    return columns;
  }

  std::vector<Place> sample_places(size_t columns, uint64_t seed) const {
    const size_t rows = std::clamp<size_t>(300'000 / columns, 1000, 10'000);
    std::vector<Place> places;
    for (const Stretch& stretch : panel_->sample(rows, Random(seed, "formula sample"))) {
      for (size_t at = stretch.begin; at < stretch.end; ++at) places.push_back({stretch.line, at});
    }
    Random(seed, "formula anchors").shuffle(std::span(places));
    return places;
  }

  std::vector<Row> rows_of_places() const {
    std::vector<Row> rows(places_.size());
    std::ranges::transform(places_, rows.begin(), &Place::row);
    return rows;
  }

  // Rows of different entities in one period.
  std::vector<std::pair<Row, Row>> pair_by_period() const {
    std::vector<std::pair<Row, Row>> pairs;
    std::vector<const Place*> latest(std::min<size_t>(panel_->period_count() + 1, 4096));
    for (const Place& place : places_) {
      const int32_t period = panel_->period(place.row());
      const Place*& other = latest[static_cast<size_t>(period + 1) % latest.size()];
      if (other && panel_->period(other->row()) == period &&
          other->line.data() != place.line.data()) {
        pairs.emplace_back(other->row(), place.row());
      }
      other = &place;
    }
    return pairs;
  }

  // Mostly places where the source changes, since elsewhere a sparse or sticky column agrees with
  // every other one. A rare label is sought in the whole table.
  std::vector<Place> anchors_of(const Series& source) const {
    std::vector<Place> anchors;
    size_t changes = 0;
    for (const Place& place : places_) {
      if (anchors.size() == kMostAnchors) break;
      const bool changed = changes_at(source, place);
      changes += changed ? 1 : 0;
      if (changed || (place.at > 0 && anchors.size() % 4 == 3)) anchors.push_back(place);
    }
    if (!source.is_label() || changes >= kMostAnchors / 8) return anchors;
    for (size_t turn = 0; turn < panel_->count() && anchors.size() < kMostAnchors / 2; ++turn) {
      const Timeline line = panel_->scattered(turn);
      for (size_t at = 1; at < line.size() && anchors.size() < kMostAnchors / 2; ++at) {
        if (changes_at(source, {line, at})) anchors.push_back({line, at});
      }
    }
    return anchors;
  }

  // The place whose formula ends on the anchor; for an open window, one where it is short.
  static Place place_for(const Formula& formula, Place anchor) {
    constexpr size_t kLongestRest = 64;
    constexpr size_t kLongestPast = 1024;
    anchor.at -= formula.reach();
    if (anchor.at >= anchor.line.size()) return anchor;
    if (formula.from == -Formula::kOpen) anchor.at %= kLongestPast;
    if (formula.to == Formula::kOpen) {
      anchor.at = anchor.line.size() - 1 - (anchor.line.size() - 1 - anchor.at) % kLongestRest;
    }
    return anchor;
  }

  Estimate estimate_if_cheap(const Formula& formula, const Series& source, Place place) const {
    if (place.at >= place.line.size()) return {};
    if (!source.is_label() && !formula.is_open() && !index_.covers(place.row())) return {};
    return evaluate(formula, source, *panel_, place);
  }

  void try_formula(const Formula& formula, const Series& source, std::span<const Place> anchors,
                   Sieve& sieve, std::vector<Equation>& found) const {
    constexpr size_t kEnoughRows = 24;
    constexpr size_t kFewestRows = 5;
    // What hardly moves agrees with every sparse column, and a wide table has too many to verify.
    const bool must_move = is_wide_ && !source.is_label();
    sieve.reset();
    size_t rows = 0;
    size_t telling = 0;
    size_t changes = 0;
    double previous = kNoValue;
    for (const Place& anchor : anchors) {
      const Place place = place_for(formula, anchor);
      const Estimate estimate = estimate_if_cheap(formula, source, place);
      if (!estimate.known()) continue;
      if (!sieve.keep(place.row(), estimate)) return;
      telling += estimate.value != source[place.row()] ? 1 : 0;
      changes += std::exchange(previous, estimate.value) != estimate.value ? 1 : 0;
      if (++rows >= kEnoughRows && std::min(telling, changes / 2) >= kFewestRows) break;
      if (must_move && rows >= kEnoughRows && 32 * changes <= rows) return;
    }
    if (rows < kFewestRows || telling < 2 || (must_move && changes < 3)) return;
    for (const Series* column : sieve.left()) {
      if (&column->column() != &source.column()) found.push_back({column, &source, formula});
    }
  }

  const Panel* panel_;
  bool is_wide_;
  std::vector<Formula> formulas_;
  std::vector<Place> places_;
  std::vector<std::pair<Row, Row>> contemporaries_;
  CellIndex index_;
};

}  // namespace

Equations screen_formulas(const Panel& panel, std::span<const Series> series, uint64_t seed) {
  const FormulaScreen screen(panel, series, seed);
  std::vector<std::vector<Equation>> by_source(series.size());
  parallel_for(series.size(), [&](size_t i) { by_source[i] = screen.search(series[i]); });
  Equations equations{.tried = 2 * screen.formulas() * series.size() * series.size()};
  for (const std::vector<Equation>& found : by_source) {
    equations.found.insert(equations.found.end(), found.begin(), found.end());
    equations.cut_short = equations.cut_short || found.size() > kMostEquationsOfASource;
  }
  return equations;
}

}  // namespace assay
