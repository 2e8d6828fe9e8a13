#pragma once

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/base/text.h"
#include "assay/finding/report.h"
#include "assay/render/diff.h"
#include "assay/render/explanation.h"
#include "assay/render/html.h"
#include "assay/render/json.h"
#include "assay/render/markdown.h"
#include "assay/render/sarif.h"
#include "assay/render/text.h"

namespace assay {

enum class FailOn { kBlock, kReview, kNever };

enum class ExitCode { kGateHeld = 0, kGateFailed = 1, kCouldNotRun = 2 };

ExitCode exit_code(const Report& report, FailOn fail_on);

// Writes a file, but never over one that the report was made from. Throws Error.
void save_output(const std::string& path, std::string_view bytes, const Report& report);

}  // namespace assay
