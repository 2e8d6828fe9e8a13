#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kEntityOverlap{
    .code = "ENTITY_OVERLAP",
    .category = Category::kSplit,
    .severity = Severity::kCritical,
    .finds =
        "Entities on both sides of a split. It is a low note in a chronological split, where it is "
        "normal.",
    .why = "The model is tested on entities that it has seen, and scores for remembering them.",
    .remedy = "Split by entity, or by time if the model will score the same entities later.",
};

Finding overlap_finding(const std::string& entity, const PartPair& pair) {
  Finding finding{
      .rule = &kEntityOverlap,
      .severity = pair.capped(Severity::kCritical),
      .basis = Basis::kProved,
      .columns = {entity},
      .message = fmt::format(
          "{} of the {} values of {} in the {} part ({} of its rows) are also in the {} part.",
          with_commas(pair.shared_entities), with_commas(pair.held_out_entities), quote(entity),
          name_of(pair.held_out), percent(pair.rows_of_shared_entities, pair.held_out_rows.size()),
          name_of(pair.learned)),
      .evidence = pair.with_parts({{"shared_entities", pair.shared_entities},
                                   {"held_out_entities", pair.held_out_entities},
                                   {"rows", pair.rows_of_shared_entities}})};
  if (pair.time_may_be_a_stamp) {
    finding.severity = Severity::kMedium;
    finding.remediation =
        fmt::format("If the split is by {}, name that with --time-column; if not, split by entity.",
                    quote(pair.time));
  } else if (pair.is_meant_to_follow_time()) {
    finding.severity = Severity::kLow;
    finding.message += fmt::format(" That is normal in a split by {}.", quote(pair.time));
    finding.remediation = "If the model will score new entities, test on new ones as well.";
  } else if (pair.time.empty()) {
    finding.remediation = "Split by entity. If the split is by time, name that with --time-column.";
  }
  return finding;
}

void check_entity_overlap(const Scan& scan, ScanResult& result) {
  if (scan.split.pairs.empty()) return;
  const std::string what = "Entities on both sides of the split";
  if (!scan.data.entities) {
    result.not_checked.push_back({what, "No entity was named (--entity)."});
    return;
  }
  const std::string& entity = scan.data.table.column(scan.data.entities->column).name();
  for (const PartPair& pair : scan.split.pairs) {
    if (pair.shared_entities > 0) result.findings.push_back(overlap_finding(entity, pair));
    if (pair.held_out_entities > 0) continue;
    result.complete = false;
    result.not_checked.push_back(
        {what, fmt::format("The {} part has no {}.", name_of(pair.held_out), quote(entity))});
    return;
  }
}

}  // namespace

const Check kEntityOverlapCheck{&kEntityOverlap, check_entity_overlap};

}  // namespace assay
