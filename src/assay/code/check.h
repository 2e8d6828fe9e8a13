#pragma once

#include <span>
#include <vector>

#include "assay/code/script.h"
#include "assay/finding/report.h"

namespace assay {

std::vector<const Rule*> code_rules();

// Follows the data through each script, and into those of the others that it imports. Adds the
// findings, what comments silenced and what was not checked to `report`, and sets `report.code`.
void check_scripts(std::span<const Script> scripts, Report& report);

}  // namespace assay
