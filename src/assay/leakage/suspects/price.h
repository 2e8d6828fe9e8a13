#pragma once

#include <span>

#include "assay/base/progress.h"
#include "assay/finding/report.h"
#include "assay/leakage/audit.h"
#include "assay/leakage/fold_plan.h"
#include "assay/leakage/suspects/accusation.h"

namespace assay {

// Lists the suspects in `audit`, with what each and all of them add to the other columns on the
// audit's own folds. `deployable` holds the pooled predictions with them all, if the plan has any.
void price_suspects(const Dataset& data, const FoldPlan& plan, std::span<const Accusation> accused,
                    std::span<const float> deployable, const AuditSettings& settings,
                    Progress& progress, Audit& audit);

// For those who read only the findings, as in SARIF.
void add_prices_to_findings(std::span<const Suspect> suspects, Report& report);

}  // namespace assay
