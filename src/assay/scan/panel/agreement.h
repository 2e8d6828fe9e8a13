#pragma once

#include <span>

#include "assay/scan/panel/formula_search.h"

namespace assay {

// How well an equation holds, over the rows where both of its sides have a value.
struct Agreement {
  size_t rows = 0;
  size_t exceptions = 0;
  bool holds = false;  // In all but one in a hundred of the rows where anything moves.
  // Counts only the rows that no simple guess gets right, such as the previous value, the source's
  // present one, a step of a counter or the period's usual value. See stats/chance.h.
  double surprise = 0;
};

Agreement measure_agreement(const Equation& equation, const Panel& panel,
                            std::span<const Stretch> stretches);

}  // namespace assay
