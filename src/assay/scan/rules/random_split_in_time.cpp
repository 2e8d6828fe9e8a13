#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kRandomSplit{
    .code = "RANDOM_SPLIT_IN_TIME",
    .category = Category::kSplit,
    .severity = Severity::kHigh,
    .finds = "A split that takes no account of time, in a table that has a time column.",
    .why = "The model fills gaps between rows that it has seen, and in use it must go beyond them.",
    .remedy = "Test on the latest rows, and train on those before them.",
};

void check_random_split_in_time(const Scan& scan, ScanResult& result) {
  for (const PartPair& pair : scan.split.pairs) {
    if (pair.order != SplitOrder::kRandom || pair.learned != Part::kTrain) continue;
    result.findings.push_back(
        {.rule = &kRandomSplit,
         .severity = Severity::kHigh,
         .basis = Basis::kMeasured,
         .columns = {pair.time},
         .message = fmt::format(
             "The split does not follow {}: {} of the {} rows are earlier than some training row.",
             quote(pair.time), percent(pair.early_rows, pair.held_out_rows.size()),
             name_of(pair.held_out)),
         .evidence = pair.with_parts({{"early_held_out_rows", pair.early_rows},
                                      {"share_in_order", round_evidence(pair.share_in_order)}})});
  }
}

}  // namespace

const Check kRandomSplitCheck{&kRandomSplit, check_random_split_in_time};

}  // namespace assay
