#pragma once

#include <vector>

#include "assay/finding/finding.h"

namespace assay {

// Joins one rule's findings of one severity where there are many, so that a wide table gives a
// short report. The joined finding names every column and keeps the first one's evidence. A
// finding about several columns together stays as it is.
std::vector<Finding> group_like_findings(std::vector<Finding> findings);

}  // namespace assay
