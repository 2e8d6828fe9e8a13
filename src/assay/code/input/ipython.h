#pragma once

#include <string>
#include <vector>

#include "assay/code/script.h"
#include "assay/finding/finding.h"

namespace assay::input {

// Rewrites a cell of the file at `path` as plain Python, line for line. Returns the lines that run
// code which is thereby left out, such as `%run other.py`.
std::vector<NotChecked> remove_ipython_syntax(CodeCell& cell, const std::string& path);

}  // namespace assay::input
