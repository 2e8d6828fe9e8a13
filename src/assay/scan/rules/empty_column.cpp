#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kEmptyColumn{
    .code = "EMPTY_COLUMN",
    .category = Category::kDataQuality,
    .severity = Severity::kLow,
    .finds = "A feature with no value in any row.",
    .why = "A join or an export may have failed, and in use the column may be filled.",
    .remedy = "Drop the column, or mend the step that should fill it.",
};

void check_empty_column(const Scan& scan, ScanResult& result) {
  for (const Feature& feature : scan.features) {
    if (feature.facts.filled > 0) continue;
    result.findings.push_back({&kEmptyColumn,
                               Severity::kLow,
                               Basis::kMeasured,
                               {feature.name()},
                               fmt::format("{} is empty in every row.", quote(feature.name())),
                               {{"rows", feature.column->size()}}});
  }
}

}  // namespace

const Check kEmptyColumnCheck{&kEmptyColumn, check_empty_column};

}  // namespace assay
