#include "assay/api/saved.h"

#include "assay/api/rules.h"
#include "assay/leakage/diff.h"
#include "assay/store/saved_report.h"

namespace assay {

Report open_report(const std::string& path) {
  Report report = load_report(path, list_rules({}));
  report.data.path = path;
  report.inputs = {path};
  return report;
}

Diff run_diff(const std::string& old_path, const std::string& new_path) {
  const Report before = open_report(old_path);
  return diff_audits(before, open_report(new_path));
}

}  // namespace assay
