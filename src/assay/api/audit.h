#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "assay/api/data_request.h"
#include "assay/base/progress.h"
#include "assay/finding/report.h"

namespace assay {

struct AuditRequest {
  static constexpr size_t kStabilitySeeds = 5;

  DataRequest input{};
  std::optional<Tier> tier{};              // Empty: audit, or certify if an option needs the null.
  std::optional<std::string> estimator{};  // Empty: the config's `model`, or histgb.
  bool full_null = false;
  bool stability = false;
  std::optional<size_t> seeds{};
  std::optional<double> inflation_limit{};
  bool dry_run = false;
  uint64_t seed = 0;
  size_t jobs = 0;  // 0: every core.
};

// Scans the table, then measures how much of a model's score on it is false. Throws Error.
Report run_audit(const AuditRequest& request, const Progress::Listener& listener = {});

}  // namespace assay
