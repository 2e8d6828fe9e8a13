#pragma once

// The search for leaks that nobody declared. docs/suspects.md has the method.

#include <cstdint>
#include <vector>

#include "assay/base/progress.h"
#include "assay/finding/report.h"
#include "assay/leakage/fold_plan.h"
#include "assay/leakage/suspects/accusation.h"
#include "assay/leakage/suspects/sample.h"

namespace assay {

std::vector<const Rule*> suspect_rules();

// What the findings in `report` accuse already, then what the search finds among the other columns.
// Its own findings, and what it did not check, are added to `report`.
std::vector<Accusation> find_suspects(const Dataset& data, const FoldPlan& plan,
                                      const Sample& sample, uint64_t seed, Progress& progress,
                                      Report& report);

}  // namespace assay
