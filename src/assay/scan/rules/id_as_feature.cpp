#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kIdAsFeature{
    .code = "ID_AS_FEATURE",
    .category = Category::kIdentifier,
    .severity = Severity::kMedium,
    .finds =
        "A feature that looks like an id: by its name and many values, a token that differs in "
        "every row, or a counter.",
    .why =
        "A model can use it to remember rows, or to learn the order in which they were collected.",
    .remedy = "Drop it from the features, or name it with --entity.",
};

void check_id_as_feature(const Scan& scan, ScanResult& result) {
  for (const Feature* feature : scan.suspects) {
    if (feature->giveaway != Giveaway::kIdentifier ||
        is_too_good_for_an_id(feature->link.strongest()))
      continue;
    const size_t distinct = count_distinct(*feature->column, feature->facts);
    result.findings.push_back(
        {.rule = &kIdAsFeature,
         .severity = Severity::kMedium,
         .basis = Basis::kSuspected,
         .columns = {feature->name()},
         .message =
             fmt::format("{} looks like an id: {} in {}.", quote(feature->name()),
                         count_of(distinct, "value"), count_of(feature->facts.filled, "row")),
         .evidence = {{"distinct", distinct}, {"rows", feature->facts.filled}}});
  }
}

}  // namespace

const Check kIdAsFeatureCheck{&kIdAsFeature, check_id_as_feature};

}  // namespace assay
