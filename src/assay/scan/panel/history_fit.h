#pragma once

// Columns that hold a statistic of the entity's whole timeline, or a cell scaled by one.

#include <span>
#include <vector>

#include "assay/scan/panel/summary.h"

namespace assay {

struct HistoryEquation {
  enum class Use { kItself, kSubtracted, kDivisor, kStandardised };

  const Series* column;
  const Series* source;  // Null: the number of rows.
  Statistic statistic;
  Use use = Use::kItself;
};

struct HistoryFit {
  size_t rows = 0;
  size_t entities = 0;
  // Those whose statistic is not yet known in their first row.
  std::vector<Timeline> telling{};
  double surprise = 0;  // None unless it holds in all but one in a hundred of those.
};

// The equations that hold in a few entities, in the order of the sources.
std::vector<HistoryEquation> screen_histories(const Panel& panel, std::span<const Series> series);

HistoryFit fit_history(const HistoryEquation& equation, const Panel& panel);

}  // namespace assay
