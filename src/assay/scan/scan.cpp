#include "assay/scan/scan.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/group.h"
#include "assay/scan/ignore.h"

namespace assay {
namespace {

// In the order of the catalogue, and of findings of one severity.
constexpr std::array kChecks = {
    &kTargetCopyCheck,         &kTargetIdentityCheck,
    &kFutureValueCheck,        &kWholeHistoryCheck,
    &kOwnLabelEncodingCheck,   &kOverwrittenCellsCheck,
    &kMostlyTargetCheck,       &kNearPerfectCheck,
    &kCategoryDeterminesCheck, &kMissingnessCheck,
    &kForbiddenPresentCheck,   &kForbiddenTwinCheck,
    &kOutcomeNameCheck,        &kEntityOverlapCheck,
    &kTrainAfterTestCheck,     &kRandomSplitCheck,
    &kDuplicateRowsCheck,      &kNearDuplicateRowsCheck,
    &kColumnMissingCheck,      &kClassMissingCheck,
    &kSplitShiftCheck,         &kFeaturesAfterPredictionCheck,
    &kLaterDateCheck,          &kOverlappingLabelsCheck,
    &kUndeclaredRolesCheck,    &kRepeatedKeysCheck,
    &kIdPredictsCheck,         &kRowOrderCheck,
    &kIdAsFeatureCheck,        &kPersonalValuesCheck,
    &kPersonalNameCheck,       &kFewPositivesCheck,
    &kImbalanceCheck,          &kConstantColumnCheck,
    &kEmptyColumnCheck,
};

constexpr Rule kCheckNotRun{
    .code = "CHECK_NOT_RUN",
    .category = Category::kDataQuality,
    .severity = Severity::kHigh,
    .finds = "A check that was asked for and could not run. The exit code is then 2.",
    .why = "Its silence would be taken for a pass.",
    .remedy = "See what is listed as not checked, and supply what it lacks.",
};

// What holds for all the split's rules at once.
void note_split_limits(const Scan& scan, ScanResult& result) {
  if (!scan.data.split) {
    if (scan.settings.purpose != ScanPurpose::kScan) return;
    result.not_checked.push_back({"Faults of the split", "None was given (--split or --test)."});
    return;
  }
  const std::vector<Part>& parts = scan.data.split->parts;
  if (std::ranges::count(parts, Part::kTrain) == 0 || scan.split.pairs.empty()) {
    result.complete = false;
    result.not_checked.push_back(
        {"Faults of the split", "It needs training rows, and test or validation rows."});
  }
  if (const auto rows = static_cast<size_t>(std::ranges::count(parts, Part::kNone)); rows > 0) {
    result.not_checked.push_back({fmt::format("Faults of the split in {}", count_of(rows, "row")),
                                  "The split column is empty there."});
  }
}

std::vector<const Rule*> ignorable_rules() {
  std::vector<const Rule*> rules(kChecks.size());
  std::ranges::transform(kChecks, rules.begin(), &Check::rule);
  return rules;
}

std::vector<Ignored> ignores_of(const Dataset& data, const ScanSettings& settings) {
  std::vector<const Rule*> rules = ignorable_rules();
  rules.insert(rules.end(), settings.also_ignorable.begin(), settings.also_ignorable.end());
  return resolve_ignores(settings.ignore, all_rows(data), rules);
}

}  // namespace

std::vector<const Rule*> scan_rules() {
  std::vector<const Rule*> rules = ignorable_rules();
  rules.push_back(&kCheckNotRun);
  return rules;
}

void check_ignores(const Dataset& data, const ScanSettings& settings) {
  ignores_of(data, settings);
}

ScanResult scan_dataset(const Dataset& data, const ScanSettings& settings) {
  ScanResult result{.ignored = ignores_of(data, settings)};
  const Scan scan(data, settings);
  note_split_limits(scan, result);

  std::vector<ScanResult> by_check(kChecks.size());
  parallel_for(kChecks.size(), [&](size_t i) { kChecks.at(i)->run(scan, by_check[i]); });
  for (ScanResult& one : by_check) {
    set_aside_ignored(one.findings, result.ignored);
    set_aside_vouched(one.findings, data, result.ignored);
    std::ranges::move(group_like_findings(std::move(one.findings)),
                      std::back_inserter(result.findings));
    std::ranges::move(one.not_checked, std::back_inserter(result.not_checked));
    std::ranges::move(one.restored, std::back_inserter(result.restored));
    result.complete = result.complete && one.complete;
  }
  if (!result.complete) {
    result.findings.push_back({&kCheckNotRun,
                               Severity::kHigh,
                               Basis::kMeasured,
                               {},
                               "A check that was asked for could not run."});
  }
  return result;
}

}  // namespace assay
