#pragma once

#include <cstdint>

#include "assay/finding/audit.h"
#include "assay/leakage/gap.h"

namespace assay {

// Refits with the forbidden columns shuffled, within entities and over all rows, to see whether
// the leakage is beyond what columns with no link to the target give. Unless `all_draws`, a channel
// stops once it cannot confirm.
NullTest run_null(const Experiment& experiment, uint64_t seed, bool all_draws);

// The root mean square of the leakage that shuffled forbidden columns give, in a few draws. The
// bootstrap holds the models fixed, and so leaves this out.
double spread_of_refits(const Experiment& experiment, uint64_t seed);

}  // namespace assay
