#pragma once

#include "assay/finding/report.h"
#include "assay/render/terminal.h"

namespace assay {

// As a compiler lists them: file by file, from the top of each.
void write_code_findings(const Report& report, TerminalText& out);

}  // namespace assay
