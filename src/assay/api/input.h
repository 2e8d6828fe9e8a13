#pragma once

#include "assay/api/data_request.h"
#include "assay/contract/config.h"
#include "assay/contract/dataset.h"
#include "assay/finding/report.h"

namespace assay {

struct Input {
  Config config;
  Dataset data;
};

// Reads and binds what a request names, and records in `report` what was read. Throws Error.
Input load_input(const DataRequest& request, Report& report);

}  // namespace assay
