#pragma once

#include <string>

#include "assay/finding/report.h"

namespace assay {

// A scan or an audit that was saved as JSON. Throws Error.
Report open_report(const std::string& path);

}  // namespace assay
