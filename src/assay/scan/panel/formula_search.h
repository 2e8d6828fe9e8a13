#pragma once

#include <span>
#include <vector>

#include "assay/scan/panel/formula.h"

namespace assay {

// That `column` is `formula` of `source`.
struct Equation {
  const Series* column;
  const Series* source;
  Formula formula;
};

struct Equations {
  std::vector<Equation> found{};  // In the order of the sources, then of the formulas.
  size_t tried = 0;
  bool cut_short = false;
};

// The equations that hold in a few telling rows. Each has yet to be verified.
Equations screen_formulas(const Panel& panel, std::span<const Series> series, uint64_t seed);

}  // namespace assay
