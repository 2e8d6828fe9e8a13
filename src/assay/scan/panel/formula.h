#pragma once

// The ways in which a column is computed from other rows of its timeline.

#include <string>
#include <vector>

#include "assay/scan/panel/summary.h"

namespace assay {

struct Formula {
  enum class Kind {
    kShift,       // The cell at `to`.
    kBackfill,    // The first filled cell from the row on.
    kRise,        // The cell at `to` less that at `from`.
    kFall,        // The reverse.
    kGrowth,      // Their ratio less one.
    kPercent,     // The same in percent.
    kBackGrowth,  // The reverse ratio less one.
    kRatio,
    kLogRatio,
    kWindow,  // `statistic` of the cells from `from` to `to`.
  };
  // For `from` and `to`: as far as the timeline goes.
  static constexpr int kOpen = 1 << 30;

  Kind kind = Kind::kShift;
  int from = 0;
  int to = 0;
  Statistic statistic = Statistic::kMean;
  // Steps are periods, not rows, and a window with a hole says nothing. This also holds for a
  // column that was computed before some rows were dropped, repeated or filled in.
  bool by_period = false;

  bool is_ratio() const { return kind >= Kind::kGrowth && kind <= Kind::kLogRatio; }
  bool is_open() const { return from == -kOpen || to == kOpen; }
  // How many last rows of a timeline it has no full answer for.
  size_t reach() const { return to == kOpen ? 1 : static_cast<size_t>(to); }
};

// The plainest first. Those with `to` 0 look no further than the row, and are for labels only.
// `thorough` adds the rarer windows.
std::vector<Formula> formulas_up_to(size_t longest_timeline, bool thorough);

// Unknown where a row that it needs lies outside the timeline.
Estimate evaluate(const Formula& formula, const Series& source, const Panel& panel, Place place);

// The same for each place, in linear time even if the window is open.
void evaluate(const Formula& formula, const Series& source, const Panel& panel,
              const Stretch& stretch, std::vector<Estimate>& estimates);

// "the mean of 'x' over the next 3 rows". `source` is as the sentence names it.
std::string describe(const Formula& formula, std::string_view source);

}  // namespace assay
