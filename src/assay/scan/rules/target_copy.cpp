#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr Rule kTargetCopy{
    .code = "TARGET_COPY",
    .category = Category::kTargetLeakage,
    .severity = Severity::kCritical,
    .finds =
        "A column that is the target: a copy, a negation, the same classes under other labels, or "
        "a monotone function of a numeric target. It is only suspected where the column is mostly "
        "empty or the table so small that chance could do it.",
    .why = "A model reads the answer from it and learns nothing else.",
    .remedy = "Drop the column from the features.",
};

void check_target_copy(const Scan& scan, ScanResult& result) {
  constexpr double kFalseProofsPerScan = 1e-5;
  const double needed = surprise_needed(scan.features.size(), kFalseProofsPerScan);
  const size_t rows = scan.data.table.rows();
  std::vector<std::string> maybe_chance;
  for (const Feature& feature : scan.features) {
    if (!feature.recoding) continue;
    const Recoding& recoding = *feature.recoding;
    const bool proved = recoding.surprise >= needed && 2 * recoding.rows >= rows;
    if (!proved && feature.forbidden && scan.settings.purpose != ScanPurpose::kScan) continue;
    if (feature.giveaway != Giveaway::kRecoding) {
      maybe_chance.push_back(feature.name());
      continue;
    }
    result.findings.push_back(
        {.rule = &kTargetCopy,
         .severity = proved ? Severity::kCritical : Severity::kHigh,
         .basis = proved ? Basis::kProved : Basis::kSuspected,
         .columns = {feature.name()},
         .message = fmt::format("{} is a {} of the target {} in all {}{}{}.", quote(feature.name()),
                                recoding.relation, quote(scan.target().name()),
                                count_of(recoding.rows, "row"),
                                recoding.rows < rows ? " where it is filled" : "",
                                recoding.surprise < needed ? ", too few to rule out chance" : ""),
         .evidence = {{"relation", std::string(recoding.relation)}, {"rows", recoding.rows}}});
  }
  if (!maybe_chance.empty()) {
    result.not_checked.push_back(
        {fmt::format("Copies of the target among {}", quote_all(maybe_chance)),
         "The values match, but in so few rows or entities that chance explains it."});
  }
}

}  // namespace

const Check kTargetCopyCheck{&kTargetCopy, check_target_copy};

}  // namespace assay
