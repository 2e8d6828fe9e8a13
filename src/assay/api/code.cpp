#include "assay/api/code.h"

#include "assay/api/version.h"
#include "assay/base/parallel.h"
#include "assay/code/check.h"
#include "assay/code/input/load.h"

namespace assay {
namespace {

void add_file_lines(const input::LoadedScripts& loaded, Report& report) {
  const auto place = [&](Location& where) { where.file_line = loaded.file_line_of(where); };
  const auto place_all = [&](std::vector<Finding>& findings) {
    for (Finding& finding : findings) {
      if (finding.location) place(*finding.location);
      for (RelatedLocation& related : finding.related) place(related.location);
    }
  };
  place_all(report.findings);
  for (Ignored& entry : report.ignored) place_all(entry.findings);
  if (!report.code) return;
  for (Evaluation& evaluation : report.code->evaluations) {
    place(evaluation.location);
    place(evaluation.fitted_at);
  }
}

}  // namespace

Report run_code(const CodeRequest& request) {
  Report report{.kind = "code"};
  report.provenance.version = version();
  with_threads(request.jobs, [&] {
    const input::LoadedScripts loaded = input::load_scripts(request.paths);
    report.not_checked = loaded.not_checked;
    report.complete = loaded.complete;
    report.inputs = loaded.files;
    report.provenance.data_sha256 = loaded.sha256;
    check_scripts(loaded.scripts, report);
    add_file_lines(loaded, report);
  });
  return report;
}

}  // namespace assay
