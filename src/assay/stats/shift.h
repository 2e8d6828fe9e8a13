#pragma once

#include "assay/stats/coded.h"

namespace assay {

struct Shift {
  double psi = 0;       // The population stability index, with half a row added to each bin.
  double surprise = 0;  // See chance.h.
};

// Between the first `first_rows` rows of a binned column and the rest. Missing cells are a bin.
Shift population_shift(Coded bins, size_t first_rows);

}  // namespace assay
