#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kMissingness{
    .code = "MISSINGNESS_REVEALS_TARGET",
    .category = Category::kTargetLeakage,
    .severity = Severity::kHigh,
    .finds = "A column that tells the target by which of its cells are empty.",
    .why =
        "A field that is filled in for one outcome only leaks it, whatever the field holds and "
        "however it is imputed.",
    .remedy = "Check when the column is filled in, and drop it if that is after the prediction.",
};

void check_missingness_reveals_target(const Scan& scan, ScanResult& result) {
  for (const Feature* feature : scan.suspects) {
    if (feature->giveaway != Giveaway::kEmptiness) continue;
    const Association& found = feature->link.emptiness;
    result.findings.push_back(
        association_finding(kMissingness, feature->name(), found,
                            fmt::format("Whether {} is empty nearly gives the target ({}).",
                                        quote(feature->name()), describe(found))));
  }
}

}  // namespace

const Check kMissingnessCheck{&kMissingness, check_missingness_reveals_target};

}  // namespace assay
