#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kImbalance{
    .code = "CLASS_IMBALANCE",
    .category = Category::kEvaluation,
    .severity = Severity::kLow,
    .finds = "A target whose commonest class has more than nine times the rows of its rarest.",
    .why = "Accuracy then rewards a model that never predicts the rare class.",
    .remedy =
        "Report average precision, recall at a chosen precision and balanced accuracy, not "
        "accuracy.",
};

void check_class_imbalance(const Scan& scan, ScanResult& result) {
  if (scan.data.target.kind == TargetKind::kNumeric) return;
  std::vector<size_t> sizes = scan.probe.outcomes().level_sizes();
  sizes.pop_back();
  const auto [smallest, largest] = std::ranges::minmax(sizes);
  if (smallest == 0 || largest <= 9 * smallest) return;
  const size_t rows = scan.data.table.rows();
  const bool binary = sizes.size() == 2;
  const std::vector<std::string> metrics = {binary ? "average_precision" : "macro_f1",
                                            binary ? "recall_at_precision" : "recall_by_class",
                                            "balanced_accuracy"};
  result.findings.push_back(
      {.rule = &kImbalance,
       .severity = Severity::kLow,
       .basis = Basis::kMeasured,
       .columns = {scan.target().name()},
       .message = fmt::format(
           "The rarest class is {} of the rows, and always guessing the commonest is {} accurate.",
           percent(smallest, rows), percent(largest, rows)),
       .evidence = {{"rarest_share", round_evidence(share_of(smallest, rows))},
                    {"commonest_share", round_evidence(share_of(largest, rows))},
                    {"recommended_metrics", metrics}},
       .remediation =
           binary ? ""
                  : "Report macro F1, each class's recall and balanced accuracy, not accuracy."});
}

}  // namespace

const Check kImbalanceCheck{&kImbalance, check_class_imbalance};

}  // namespace assay
