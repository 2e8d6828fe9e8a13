#pragma once

#include <string>

#include "assay/finding/diff.h"
#include "assay/finding/explanation.h"

namespace assay {

// A scan, or an audit of a table or of code, that was saved as JSON. Throws Error.
Report open_report(const std::string& path);

// Compares two saved audits. Throws Error.
Diff run_diff(const std::string& old_path, const std::string& new_path);

}  // namespace assay
