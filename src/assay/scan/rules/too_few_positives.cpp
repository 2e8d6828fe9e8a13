#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kFewPositives{
    .code = "TOO_FEW_POSITIVES",
    .category = Category::kEvaluation,
    .severity = Severity::kMedium,
    .finds =
        "A class with fewer than 20 rows. It is high if the target has one value only, and low if "
        "two other classes have enough.",
    .why = "A score on so few cases is mostly noise, and a leak can hide in it.",
    .remedy = "Collect more cases, and give every score with its interval.",
};

constexpr size_t kFewestCases = 20;

void check_too_few_positives(const Scan& scan, ScanResult& result) {
  const size_t entities = scan.probe.independent_rows().size();
  if (entities > 0 && entities < 2 * kFewestCases) {
    result.not_checked.push_back(
        {"Any but the plainest ties to the target",
         fmt::format("It never changes within an entity, and there are only {}.", entities)});
  }
  if (scan.data.target.kind == TargetKind::kNumeric) {
    if (scan.data.table.rows() >= kFewestCases) return;
    result.not_checked.push_back(
        {"Any but the plainest ties to the target", "There are too few rows."});
    return;
  }
  std::vector<size_t> sizes = scan.probe.outcomes().level_sizes();
  sizes.pop_back();
  const size_t smallest = std::ranges::min(sizes);
  if (smallest >= kFewestCases) return;
  const std::string& name = scan.target().name();
  const auto large = std::ranges::count_if(sizes, [](size_t size) { return size >= kFewestCases; });
  Finding finding{
      &kFewPositives,
      large >= 2 ? Severity::kLow : Severity::kMedium,
      Basis::kMeasured,
      {name},
      fmt::format("The rarest class of {} has only {}.", quote(name), count_of(smallest, "row")),
      {{"rows", smallest}, {"needed", kFewestCases}}};
  if (smallest == 0) {
    finding.severity = Severity::kHigh;
    finding.message = fmt::format("The target {} has the same value in every row.", quote(name));
    result.not_checked.push_back(
        {"Columns that give the target away", "The target does not vary."});
  }
  result.findings.push_back(std::move(finding));
}

}  // namespace

const Check kFewPositivesCheck{&kFewPositives, check_too_few_positives};

}  // namespace assay
