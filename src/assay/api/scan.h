#pragma once

#include <cstdint>

#include "assay/api/data_request.h"
#include "assay/finding/report.h"

namespace assay {

struct ScanRequest {
  DataRequest input{};
  uint64_t seed = 0;
  size_t jobs = 0;  // 0: every core.
};

// Runs every check that fits no model. Throws Error.
Report run_scan(const ScanRequest& request);

}  // namespace assay
