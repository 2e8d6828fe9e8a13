#pragma once

#include <vector>

#include "assay/contract/dataset.h"
#include "assay/finding/finding.h"

namespace assay {

struct ScanResult {
  std::vector<Finding> findings;
  std::vector<NotChecked> not_checked;
};

// Every check that fits no model.
ScanResult scan_dataset(const Dataset& data);

}  // namespace assay
