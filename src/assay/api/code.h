#pragma once

#include <string>
#include <vector>

#include "assay/finding/report.h"

namespace assay {

struct CodeRequest {
  std::vector<std::string> paths{};  // Scripts, notebooks, folders, or "-" for standard input.
  size_t jobs = 0;                   // 0: every core.
};

// Looks for leakage in Python, without running it. Throws Error.
Report run_code(const CodeRequest& request);

}  // namespace assay
