#pragma once

#include <span>
#include <string>

#include "assay/finding/report.h"

namespace assay {

// Reads what --json wrote for a scan, an audit or code. A rule that is not in `rules` is kept as it
// was saved. Throws Error.
Report load_report(const std::string& path, std::span<const Rule* const> rules);

}  // namespace assay
