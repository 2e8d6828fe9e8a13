#include "assay/api/output.h"

namespace assay {

ExitCode exit_code(const Report& report, FailOn fail_on) {
  if (!report.complete) return ExitCode::kCouldNotRun;
  const Outcome failing = fail_on == FailOn::kReview ? Outcome::kReview : Outcome::kBlock;
  const bool failed = (fail_on != FailOn::kNever && report.outcome() >= failing) ||
                      (report.gate && report.gate->triggered());
  return failed ? ExitCode::kGateFailed : ExitCode::kGateHeld;
}

}  // namespace assay
