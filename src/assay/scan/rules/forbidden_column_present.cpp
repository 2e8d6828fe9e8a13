#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kForbiddenPresent{
    .code = "FORBIDDEN_COLUMN_PRESENT",
    .category = Category::kTargetLeakage,
    .severity = Severity::kHigh,
    .finds =
        "A column that is declared unknown at prediction time and is still in the table. Above the "
        "scan tier, an audit measures its damage instead.",
    .why = "Code that takes every column as a feature will train on it.",
    .remedy = "Drop the column, or run assay audit to measure what it adds to the score.",
};

void check_forbidden_column_present(const Scan& scan, ScanResult& result) {
  if (scan.settings.purpose == ScanPurpose::kAudit) return;
  for (const Feature& feature : scan.features) {
    if (!feature.forbidden) continue;
    result.findings.push_back(
        {.rule = &kForbiddenPresent,
         .severity = Severity::kHigh,
         .basis = Basis::kMeasured,
         .columns = {feature.name()},
         .message = fmt::format("{} is forbidden and is in the table.", quote(feature.name())),
         .evidence = {{"filled_rows", feature.facts.filled}}});
  }
}

}  // namespace

const Check kForbiddenPresentCheck{&kForbiddenPresent, check_forbidden_column_present};

}  // namespace assay
