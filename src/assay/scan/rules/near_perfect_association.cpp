#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kNearPerfect{
    .code = "NEAR_PERFECT_ASSOCIATION",
    .category = Category::kTargetLeakage,
    .severity = Severity::kHigh,
    .finds =
        "A number that nearly gives the target by itself: an AUC of 0.985, or a rank correlation "
        "of 0.98 with a numeric target.",
    .why = "One honest column seldom solves a task; a column computed from the outcome does.",
    .remedy = "Check when the column is filled in, and drop it if that is after the prediction.",
};

void check_near_perfect_association(const Scan& scan, ScanResult& result) {
  for (const Feature* feature : scan.suspects) {
    if (feature->giveaway != Giveaway::kOrder) continue;
    const Association& found = feature->link.order;
    result.findings.push_back(
        association_finding(kNearPerfect, feature->name(), found,
                            fmt::format("{} alone nearly gives the target ({}).",
                                        quote(feature->name()), describe(found))));
  }
}

}  // namespace

const Check kNearPerfectCheck{&kNearPerfect, check_near_perfect_association};

}  // namespace assay
