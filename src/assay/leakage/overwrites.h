#pragma once

#include <span>
#include <vector>

#include "assay/base/progress.h"
#include "assay/leakage/audit.h"
#include "assay/leakage/fold_plan.h"

namespace assay {

// Adds to each finding of overwritten cells what the overwriting is worth: the fall from
// `deployable`, the pooled predictions, when its column gets the earlier extract's values back.
void price_overwrites(const Dataset& data, const FoldPlan& plan, std::span<const float> deployable,
                      const AuditSettings& settings, Progress& progress,
                      std::vector<Finding>& findings);

}  // namespace assay
