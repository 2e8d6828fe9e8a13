#pragma once

#include <cstdint>

#include "assay/base/progress.h"
#include "assay/contract/config.h"
#include "assay/contract/dataset.h"
#include "assay/contract/estimator.h"
#include "assay/finding/report.h"

namespace assay {

struct AuditSettings {
  Tier tier = Tier::kAudit;
  SplitPolicy split_policy{};
  DamageThresholds thresholds{};
  Estimator estimator{};
  uint64_t seed = 0;
  bool full_null = false;
  size_t null_seeds = 1;  // More than one tests the verdict's stability.
};

// Measures the false score, searches for suspects, and adds the audit, with its findings, to
// `report`. The findings already there have a say in the verdict.
void audit_leakage(const Dataset& data, const AuditSettings& settings, Progress& progress,
                   Report& report);

// Adds the folds that an audit would use, and fits nothing.
void plan_audit(const Dataset& data, const AuditSettings& settings, Report& report);

}  // namespace assay
