#pragma once

#include <string>

#include "assay/finding/report.h"

namespace assay {

// SARIF 2.1.0. Ignored findings are suppressed results, and what was not checked is a notification.
std::string render_sarif(const Report& report);

}  // namespace assay
