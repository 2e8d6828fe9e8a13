#pragma once

#include "assay/api/data_request.h"
#include "assay/contract/config.h"
#include "assay/contract/dataset.h"
#include "assay/finding/report.h"
#include "assay/scan/scan.h"

namespace assay {

// `contract` with the request's roles over it.
Contract with_flags(Contract contract, const DataRequest& request);

struct UnboundInput {
  Config config;
  Contract contract;  // The config's, with the request's roles over it.
  std::string path;
  LoadedTable loaded;
};

// Reads the config and the table, and asks for no role. Throws Error.
UnboundInput read_input(const DataRequest& request, Provenance& provenance);

struct Input {
  Config config;
  Dataset data;
};

// Reads and binds what a request names, and records in `report` what was read. Throws Error.
Input load_input(const DataRequest& request, Report& report);

// Adds what the scan finds to `report`.
void scan_input(Input& input, ScanPurpose purpose, Report& report);

}  // namespace assay
