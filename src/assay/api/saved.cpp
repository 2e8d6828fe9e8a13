#include "assay/api/saved.h"

#include "assay/api/rules.h"
#include "assay/store/saved_report.h"

namespace assay {

Report open_report(const std::string& path) {
  Report report = load_report(path, list_rules({}));
  report.data.path = path;
  report.inputs = {path};
  return report;
}

}  // namespace assay
