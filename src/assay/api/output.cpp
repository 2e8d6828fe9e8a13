#include "assay/api/output.h"

namespace assay {

void save_output(const std::string& path, std::string_view bytes, const Report& report) {
  for (const std::string& input : report.inputs) {
    if (!is_same_file(path, input)) continue;
    throw Error("CANNOT_WRITE", quote(path) + " is an input, and would be lost.",
                "Name another file.");
  }
  write_file(path, bytes);
}

ExitCode exit_code(const Report& report, FailOn fail_on) {
  if (!report.complete) return ExitCode::kCouldNotRun;
  const Outcome failing = fail_on == FailOn::kReview ? Outcome::kReview : Outcome::kBlock;
  const bool failed = (fail_on != FailOn::kNever && report.outcome() >= failing) ||
                      (report.gate && report.gate->triggered());
  return failed ? ExitCode::kGateFailed : ExitCode::kGateHeld;
}

}  // namespace assay
