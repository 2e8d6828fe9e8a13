#include "assay/api/scan.h"

#include "assay/api/input.h"
#include "assay/base/parallel.h"

namespace assay {

Report run_scan(const ScanRequest& request) {
  Report report{.kind = "scan"};
  report.provenance.seed = request.seed;
  with_threads(request.jobs, [&] {
    Input input = load_input(request.input, report);
    scan_input(input, ScanPurpose::kScan, report);
  });
  report.add({}, {{{"Leaks that take a model to find, and what any leak costs",
                    "A scan fits none; see assay audit."}}});
  return report;
}

}  // namespace assay
