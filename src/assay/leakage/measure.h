#pragma once

#include <vector>

#include "assay/leakage/audit.h"
#include "assay/leakage/fold_plan.h"

namespace assay {

struct Measured {
  std::vector<Finding> findings{};  // Those that are not about the forbidden columns.
  std::vector<float> deployable{};  // The pooled predictions without those columns.
};

// Fits the models that `audit.tier` calls for and records their scores in `audit`, whose folds must
// be those of the plan.
Measured measure_audit(const Dataset& data, const FoldPlan& plan, const AuditSettings& settings,
                       Progress& progress, Audit& audit);

}  // namespace assay
