#include "assay/api/saved.h"

#include "assay/api/rules.h"
#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/leakage/diff.h"
#include "assay/store/saved_report.h"

namespace assay {
namespace {

Report open_report_on_a_table(const std::string& path) {
  Report report = open_report(path);
  if (!report.code) return report;
  throw Error("BAD_REPORT", quote(path) + " is a report on code, which has no score to compare.",
              "Save an audit with assay audit --json.");
}

}  // namespace

Report open_report(const std::string& path) {
  Report report = load_report(path, list_rules({}));
  report.data.path = path;
  report.inputs = {path};
  return report;
}

Diff run_diff(const std::string& old_path, const std::string& new_path) {
  const Report before = open_report_on_a_table(old_path);
  return diff_audits(before, open_report_on_a_table(new_path));
}

}  // namespace assay
