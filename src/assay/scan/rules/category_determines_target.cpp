#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kCategoryDetermines{
    .code = "CATEGORY_DETERMINES_TARGET",
    .category = Category::kTargetLeakage,
    .severity = Severity::kHigh,
    .finds =
        "A category, or a range of a number, that tells the target in rows that it was not learned "
        "from, so that ids "
        "do not count.",
    .why = "A status or a reason code is often written once the outcome is known.",
    .remedy = "Check when the column is filled in, and drop it if that is after the prediction.",
};

void check_category_determines_target(const Scan& scan, ScanResult& result) {
  for (const Feature* feature : scan.suspects) {
    if (feature->giveaway != Giveaway::kCategory) continue;
    const Association& found = feature->link.category;
    result.findings.push_back(
        association_finding(kCategoryDetermines, feature->name(), found,
                            fmt::format("The value of {} determines the target ({}).",
                                        quote(feature->name()), describe(found))));
  }
}

}  // namespace

const Check kCategoryDeterminesCheck{&kCategoryDetermines, check_category_determines_target};

}  // namespace assay
