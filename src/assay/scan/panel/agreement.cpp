#include "assay/scan/panel/agreement.h"

#include <array>
#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "assay/stats/chance.h"

namespace assay {
namespace {

// Guesses of a cell that need no later row of the source, and how often each was wrong.
class SimpleGuesses {
 public:
  SimpleGuesses(const Equation& equation, const Panel& panel)
      : equation_(equation), panel_(&panel) {}

  void observe(Place place, Estimate estimate) {
    const Series& column = *equation_.column;
    const double cell = column[place.row()];
    const double present = (*equation_.source)[place.row()];
    // Two cells at opposite ends of an estimate's slack both agree with it.
    const double slack = estimate.slack > 0 ? 2 * estimate.slack + column.tolerance(cell) : 0;
    size_t next = 0;
    const auto guess = [&](double value) {
      Tally& tally = tallies_.at(next++);
      if (std::isnan(value)) return;
      ++tally.made;
      tally.wrong += column.agrees(cell, {value, slack}) ? 0 : 1;
    };
    const auto guess_as_before = [&](Memory& memory, size_t key) {
      auto& [known_key, value] = memory.at(key % memory.size());
      guess(known_key == key + 1 ? value : kNoValue);
      known_key = key + 1;
      value = cell;
    };
    guess(present);
    guess(present + std::exchange(last_offset_, cell - present));
    guess(std::exchange(last_cell_, cell));
    guess(honest_twin(place));
    guess(oldest_in_window(place));
    guess(counted_on(place));
    const bool has_next =
        place.at + 1 < place.line.size() && equation_.formula.kind != Formula::Kind::kBackfill;
    guess(has_next ? column[place.line[place.at + 1]] : kNoValue);
    guess_as_before(by_period_, static_cast<uint32_t>(panel_->period(place.row())));
    guess_as_before(by_depth_, place.at);
    for (const size_t season : kSeasons) {
      guess(place.at >= season ? column[place.line[place.at - season]] : kNoValue);
    }
    ++rows_;
    if (values_.size() < kAmple) values_.insert(cell);
  }

  // The misses of the best guess, were it made in every row.
  size_t fewest_misses() const {
    size_t fewest = rows_;
    for (const Tally& tally : tallies_) {
      if (tally.made > 0 && 4 * tally.made >= rows_) {
        fewest = std::min(fewest, tally.wrong * rows_ / tally.made);
      }
    }
    return fewest;
  }

  bool is_ample() const { return rows_ >= 4 * kAmple && fewest_misses() >= kAmple; }

  // Chance would have to put the misses in just these rows. It is halved, as they come in pairs.
  double surprise() const {
    constexpr size_t kFewestMisses = 10;
    const size_t misses = fewest_misses();
    if (misses < kFewestMisses) return 0;
    return std::max(log_choose(rows_, std::min(misses, rows_ / 2)) / 2,
                    static_cast<double>(std::min(misses, values_.size())));
  }

 private:
  static constexpr size_t kAmple = 100;

  static constexpr auto kSeasons = std::to_array<size_t>({1, 2, 3, 4, 5, 6, 7, 12, 24});
  using Memory = std::array<std::pair<size_t, double>, 512>;

  struct Tally {
    size_t made = 0;
    size_t wrong = 0;
  };

  // The minimum of a series that only rises is an honest lag.
  double oldest_in_window(Place place) const {
    const Formula& formula = equation_.formula;
    const size_t at = place.at + static_cast<size_t>(formula.from);
    return formula.from < 0 && at < place.at ? (*equation_.source)[place.line[at]] : kNoValue;
  }

  // Where a counter would be by now.
  double counted_on(Place place) const {
    if (place.at < 2) return kNoValue;
    const Series& column = *equation_.column;
    const Row last = place.line[place.at - 1];
    const Row before = place.line[place.at - 2];
    const int32_t step = panel_->period(last) - panel_->period(before);
    if (step == 0) return kNoValue;
    return column[last] + (column[last] - column[before]) / step *
                              (panel_->period(place.row()) - panel_->period(last));
  }

  // The same window, stopped where an honest one stops.
  double honest_twin(Place place) const {
    Formula formula = equation_.formula;
    if (formula.kind != Formula::Kind::kWindow || formula.is_open()) return kNoValue;
    if (formula.to == 0) --formula.from;
    formula.to = formula.to == 0 ? -1 : 0;
    formula.by_period = false;
    return evaluate(formula, *equation_.source, *panel_, place).value;
  }

  Equation equation_;
  const Panel* panel_;
  std::array<Tally, 9 + kSeasons.size()> tallies_{};
  Memory by_period_{};
  Memory by_depth_{};
  double last_offset_ = kNoValue;
  double last_cell_ = kNoValue;
  size_t rows_ = 0;
  std::unordered_set<double> values_;
};

uint64_t fingerprint_of(std::span<const Estimate> estimates) {
  uint64_t hash = 1;
  for (const Estimate& estimate : estimates) {
    if (estimate.known()) hash = mix_bits(hash + std::bit_cast<uint64_t>(estimate.value));
  }
  return hash;
}

bool shows_lookahead(const Equation& equation, const Panel& panel, Place place) {
  const Formula& formula = equation.formula;
  if (formula.kind == Formula::Kind::kBackfill && !std::isnan((*equation.source)[place.row()]))
    return false;
  // A window that reaches the last row may just be the rest of the timeline.
  if (formula.kind == Formula::Kind::kWindow && !equation.source->is_label() &&
      !formula.is_open() && place.at + formula.reach() + 1 == place.line.size())
    return false;
  // Within a period the order of the rows is only the file's.
  if (formula.to == 0 || formula.by_period) return true;
  const size_t last = std::min(place.at + static_cast<size_t>(formula.to), place.line.size() - 1);
  return panel.period(place.line[last]) > panel.period(place.row());
}

}  // namespace

Agreement measure_agreement(const Equation& equation, const Panel& panel,
                            std::span<const Stretch> stretches) {
  // Entities that share a series, as those of one region do, are not evidence many times over.
  constexpr size_t kMostCopiesCounted = 4;
  const auto& [column, source, formula] = equation;
  Agreement agreement;
  SimpleGuesses guesses(equation, panel);
  std::unordered_map<uint64_t, size_t> copies;
  std::vector<Estimate> estimates;
  size_t unlike_present = 0;
  size_t unlike_previous = 0;
  double previous = kNoValue;
  for (const Stretch& stretch : stretches) {
    evaluate(formula, *source, panel, stretch, estimates);
    bool counts = !guesses.is_ample() && ++copies[fingerprint_of(estimates)] <= kMostCopiesCounted;
    for (Place place{stretch.line, stretch.begin}; place.at < stretch.end; ++place.at) {
      const Estimate estimate = estimates[place.at - stretch.begin];
      const double cell = (*column)[place.row()];
      if (!estimate.known() || !std::isfinite(cell)) continue;
      ++agreement.rows;
      if (!column->agrees(cell, estimate)) {
        if (++agreement.exceptions > 8 + agreement.rows / 20) return agreement;
        continue;
      }
      unlike_present += static_cast<size_t>(estimate.value != (*source)[place.row()]);
      unlike_previous += static_cast<size_t>(std::exchange(previous, cell) != cell);
      if (counts && shows_lookahead(equation, panel, place)) {
        guesses.observe(place, estimate);
        counts = !guesses.is_ample();
      }
    }
  }
  agreement.holds = 100 * agreement.exceptions <= std::min(unlike_present, unlike_previous);
  agreement.surprise = guesses.surprise();
  return agreement;
}

}  // namespace assay
