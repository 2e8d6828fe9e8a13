#pragma once

#include "assay/base/error.h"
#include "assay/finding/report.h"
#include "assay/render/json.h"
#include "assay/render/markdown.h"
#include "assay/render/sarif.h"
#include "assay/render/text.h"

namespace assay {

enum class FailOn { kBlock, kReview, kNever };

enum class ExitCode { kGateHeld = 0, kGateFailed = 1, kCouldNotRun = 2 };

ExitCode exit_code(const Report& report, FailOn fail_on);

}  // namespace assay
