#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kConstantColumn{
    .code = "CONSTANT_COLUMN",
    .category = Category::kDataQuality,
    .severity = Severity::kLow,
    .finds = "A feature with the same value in every row.",
    .why = "It teaches a model nothing, and may be the trace of a filter or a failed join.",
    .remedy = "Drop the column, or find out why it does not vary.",
};

void check_constant_column(const Scan& scan, ScanResult& result) {
  for (const Feature& feature : scan.features) {
    if (feature.facts.varies || feature.facts.missing > 0) continue;
    result.findings.push_back(
        {&kConstantColumn,
         Severity::kLow,
         Basis::kMeasured,
         {feature.name()},
         fmt::format("{} has the same value in every row.", quote(feature.name())),
         {{"rows", feature.column->size()}}});
  }
}

}  // namespace

const Check kConstantColumnCheck{&kConstantColumn, check_constant_column};

}  // namespace assay
