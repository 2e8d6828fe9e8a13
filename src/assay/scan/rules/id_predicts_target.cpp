#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kIdPredicts{
    .code = "ID_PREDICTS_TARGET",
    .category = Category::kIdentifier,
    .severity = Severity::kHigh,
    .finds = "An id whose order, range or repeated value predicts the target.",
    .why = "An id says how the table was put together, and nothing about a new case.",
    .remedy = "Drop the id. If its values recur, name it with --entity and split by it.",
};

void check_id_predicts_target(const Scan& scan, ScanResult& result) {
  for (const Feature* feature : scan.suspects) {
    const Association& found = feature->link.strongest();
    if (feature->giveaway != Giveaway::kIdentifier || !is_too_good_for_an_id(found)) continue;
    result.findings.push_back(
        association_finding(kIdPredicts, feature->name(), found,
                            fmt::format("{} is an id, and predicts the target ({}).",
                                        quote(feature->name()), describe(found))));
  }
}

}  // namespace

const Check kIdPredictsCheck{&kIdPredicts, check_id_predicts_target};

}  // namespace assay
