#pragma once

#include <span>

#include "assay/finding/report.h"
#include "assay/leakage/fold_plan.h"
#include "assay/leakage/suspects/sample.h"

namespace assay {

// Scores each feature by itself on the audit's folds: a row is predicted by the mean label of the
// training rows in its category or range. `columns` follows the table.
void score_columns_alone(const Dataset& data, const FoldPlan& plan, const Sample& sample,
                         std::span<ColumnRecord> columns);

}  // namespace assay
