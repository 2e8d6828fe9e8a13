#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kRowOrder{
    .code = "ROW_ORDER_PREDICTS_TARGET",
    .category = Category::kIdentifier,
    .severity = Severity::kHigh,
    .finds =
        "A row's place in the file predicts the target. It is low if it does so weakly, or if the "
        "file is in order of its time or entity column.",
    .why =
        "A row number then leaks, and a split that is not shuffled gets parts that differ. If the "
        "order is time, a shuffled split flatters the model.",
    .remedy =
        "If the order is time, name it with --time-column. Otherwise shuffle the rows and keep no "
        "row number.",
};

// An AUC of 0.75. Most files were collected in some order, and drift a little.
constexpr double kStrengthOfASortedFile = 0.5;

// The declared column that the rows are sorted or grouped by, if any.
std::string sorting_role(const Dataset& data) {
  if (data.periods && data.periods->order.count() > 1) {
    std::vector<int32_t> periods = data.periods->order.codes;
    std::erase(periods, Column::kMissingCode);
    if (std::ranges::is_sorted(periods) || std::ranges::is_sorted(periods, std::greater())) {
      return data.periods->axis.name();
    }
  }
  // A run of one entity can explain a stretch of the file only if it is a good part of one.
  constexpr size_t kMostEntitiesThatExplain = 500;
  if (!data.entities ||
      data.entities->count > std::min(kMostEntitiesThatExplain, data.table.rows() / 2))
    return {};
  std::vector<uint32_t> runs = data.entities->ids;
  const size_t run_count = runs.size() - std::ranges::unique(runs).size();
  return run_count == data.entities->count ? data.table.column(data.entities->column).name() : "";
}

void check_row_order_predicts_target(const Scan& scan, ScanResult& result) {
  const TargetLink link = scan.probe.link_of_row_order();
  if (!is_too_good_for_an_id(link.strongest())) return;
  Finding finding =
      association_finding(kRowOrder, "", link.strongest(),
                          fmt::format("A row's place in the file predicts the target ({}).",
                                      describe(link.strongest())));
  if (const std::string role = sorting_role(scan.data); !role.empty()) {
    finding.severity = Severity::kLow;
    finding.message += fmt::format(" The file is in order of {}.", quote(role));
    finding.remediation = "Keep row numbers out of the features.";
  } else if (link.strongest().strength < kStrengthOfASortedFile) {
    finding.severity = Severity::kLow;
  }
  result.findings.push_back(std::move(finding));
}

}  // namespace

const Check kRowOrderCheck{&kRowOrder, check_row_order_predicts_target};

}  // namespace assay
