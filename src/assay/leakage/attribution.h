#pragma once

#include "assay/finding/audit.h"
#include "assay/leakage/gap.h"

namespace assay {

// Divides the gap's leakage among the forbidden columns by their Shapley values.
Attribution attribute_leakage(const Experiment& experiment, const Gap& gap, uint64_t seed);

}  // namespace assay
