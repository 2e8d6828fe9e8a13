#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/split/near_twins.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kNearDuplicateRows{
    .code = "NEAR_DUPLICATE_ROWS_ACROSS_SPLIT",
    .category = Category::kSplit,
    .severity = Severity::kHigh,
    .finds =
        "Test rows that differ from a training row only by a little noise or in one cell in ten, "
        "more often than chance gives.",
    .why =
        "A model that has seen a row's near copy has seen its answer. Augmenting before the split "
        "does this.",
    .remedy = "Keep each row and its variants on one side of the split.",
};

void check_near_duplicate_rows(const Scan& scan, ScanResult& result) {
  if (scan.split.compared.size() < 2) return;
  for (const PartPair& pair : scan.split.pairs) {
    const NearTwins twins =
        find_near_twins(all_rows(scan.data), scan.split, pair, scan.settings.seed);
    const TwinCount& count = twins.count;
    const double isolated = share_of(twins.isolated, count.held_out);
    const bool made_before_split = twins.isolated >= 5 && isolated >= 0.05 &&
                                   twins.with_neighbour < twins.isolated &&
                                   twins.expected_per_row <= isolated / 100 &&
                                   count.labels_were_copied() && !pair.is_meant_to_follow_time();
    if (!made_before_split && !count.exceeds_learned_part()) continue;
    result.findings.push_back(
        {.rule = &kNearDuplicateRows,
         .severity = pair.capped(Severity::kHigh),
         .basis = Basis::kMeasured,
         .message =
             fmt::format("{} of the {} rows examined ({}) nearly equal a {} row.",
                         percent(count.held_out_with_twin, count.held_out), name_of(pair.held_out),
                         with_commas(count.held_out), name_of(pair.learned)),
         .evidence = pair.with_parts(count.evidence())});
  }
}

}  // namespace

const Check kNearDuplicateRowsCheck{&kNearDuplicateRows, check_near_duplicate_rows};

}  // namespace assay
