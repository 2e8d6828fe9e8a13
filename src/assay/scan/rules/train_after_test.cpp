#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kTrainAfterTest{
    .code = "TRAIN_AFTER_TEST",
    .category = Category::kSplit,
    .severity = Severity::kCritical,
    .finds =
        "Training rows later than test rows, in a split that otherwise follows time or runs "
        "against it. It is high where each entity is cut at a date of its own.",
    .why = "The model learns from the future of the rows that it is tested on.",
    .remedy = "Cut the whole table at one date, and train only on the rows before it.",
};

std::string_view describe_order(SplitOrder order) {
  if (order == SplitOrder::kChronologicalByEntity) return "follows time only within each entity";
  return order == SplitOrder::kReversed ? "runs against time" : "nearly follows time";
}

void note_rows_without_time(const Scan& scan, ScanResult& result) {
  const std::string what = "Training rows later than test rows";
  if (!scan.data.periods) {
    result.not_checked.push_back({what, "No time column was named (--time-column)."});
    return;
  }
  const auto is_untimed = [&](Row row) { return scan.split.periods.codes[row] < 0; };
  for (const PartPair& pair : scan.split.pairs) {
    const auto learned = static_cast<size_t>(std::ranges::count_if(pair.learned_rows, is_untimed));
    const auto held_out =
        static_cast<size_t>(std::ranges::count_if(pair.held_out_rows, is_untimed));
    if (pair.learned != Part::kTrain || learned + held_out == 0) continue;
    if (learned == pair.learned_rows.size() || held_out == pair.held_out_rows.size()) {
      result.complete = false;
    }
    result.not_checked.push_back(
        {what, fmt::format("{} is empty in {} training and {} {} rows.", quote(pair.time),
                           with_commas(learned), with_commas(held_out), name_of(pair.held_out))});
  }
}

void check_train_after_test(const Scan& scan, ScanResult& result) {
  if (!scan.split.pairs.empty()) note_rows_without_time(scan, result);
  for (const PartPair& pair : scan.split.pairs) {
    if (!pair.is_meant_to_follow_time() || pair.order == SplitOrder::kChronological) continue;
    const bool by_entity = pair.order == SplitOrder::kChronologicalByEntity;
    result.findings.push_back(
        {.rule = &kTrainAfterTest,
         .severity = pair.capped(by_entity ? Severity::kHigh : Severity::kCritical),
         .basis = by_entity ? Basis::kMeasured : Basis::kProved,
         .columns = {pair.time},
         .message = fmt::format(
             "The split {}: by {}, {} of the {} part come after the {} part begins.",
             describe_order(pair.order), quote(pair.time), count_of(pair.late_rows, "row"),
             name_of(pair.learned), name_of(pair.held_out)),
         .evidence = pair.with_parts({{"late_rows", pair.late_rows},
                                      {"early_held_out_rows", pair.early_rows},
                                      {"share_in_order", round_evidence(pair.share_in_order)}})});
  }
}

}  // namespace

const Check kTrainAfterTestCheck{&kTrainAfterTest, check_train_after_test};

}  // namespace assay
