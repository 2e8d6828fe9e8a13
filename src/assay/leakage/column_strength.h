#pragma once

#include <cstdint>
#include <span>

#include "assay/finding/report.h"
#include "assay/leakage/fold_plan.h"

namespace assay {

// Scores each feature by itself on the audit's folds: a row is predicted by the mean label of the
// training rows in its category or range. `columns` follows the table.
void score_columns_alone(const Dataset& data, const FoldPlan& plan, uint64_t seed,
                         std::span<ColumnRecord> columns);

}  // namespace assay
