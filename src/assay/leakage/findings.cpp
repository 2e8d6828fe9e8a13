#include "assay/leakage/findings.h"

#include <array>
#include <cmath>

#include <fmt/ranges.h>

#include "assay/base/text.h"

namespace assay {
namespace {

constexpr std::string_view kDropTheColumns =
    "Drop the columns from the model or rebuild them as of the prediction time, and quote the "
    "deployable score.";

constexpr std::array kLeakageRules = {
    Rule{"MEASURED_LEAKAGE", Category::kTargetLeakage, Severity::kCritical,
         "Score that the model loses when the forbidden columns are taken away.",
         "They are not known at prediction time, so that part of the score will not be there.",
         kDropTheColumns},
    Rule{"LATEST_PERIOD_LEAKAGE", Category::kTargetLeakage, Severity::kCritical,
         "A leak that shows in the latest periods and not in the pooled folds.",
         "A pipeline that changed recently leaks into the next model, whatever its history.",
         "Find what changed in how the columns are filled, and keep them out of the model."},
    Rule{"ENTITY_MEMORISED", Category::kSplit, Severity::kHigh,
         "A target that hardly varies within an entity, and the score that remembering it adds.",
         "Forward folds then test on answers that the model has seen. New entities score less.",
         "Keep each entity on one side of every split, or use a target that is known period by "
         "period."},
    Rule{
        "NO_HEADROOM", Category::kTargetLeakage, Severity::kHigh,
        "An AUC of 0.999 or more without the forbidden columns.",
        "Another column may hold the answer, and no leak can be measured on top of it.",
        "Check when each remaining column is filled in, and forbid those that follow the outcome."},
    Rule{"UNSTABLE_VERDICT", Category::kEvaluation, Severity::kHigh,
         "A verdict that changes with the seed of the null (--stability).",
         "The leakage is at the edge of what this much data can confirm.",
         "Audit more rows, or drop the forbidden columns and take the deployable score."},
    Rule{"TOO_LITTLE_DATA", Category::kEvaluation, Severity::kHigh,
         "A table with too few rows, positives, periods or entities to score.",
         "Nothing was measured, so nothing was cleared.",
         "Audit more data, or lower the minimums under split_policy and accept wider intervals."},
};
constexpr const Rule* kMeasuredLeakage = &std::get<0>(kLeakageRules);
constexpr const Rule* kLatestPeriodLeakage = &std::get<1>(kLeakageRules);
constexpr const Rule* kEntityMemorised = &std::get<2>(kLeakageRules);
constexpr const Rule* kNoHeadroom = &std::get<3>(kLeakageRules);
constexpr const Rule* kUnstableVerdict = &std::get<4>(kLeakageRules);
constexpr const Rule* kTooLittleData = &std::get<5>(kLeakageRules);

// The largest share, and those that are not mere noise beside it.
std::vector<std::string> accused_columns(const Attribution& attribution) {
  constexpr double kPartOfTheLargest = 0.05;
  constexpr double kNoiseOfARefit = 0.002;
  std::vector<std::string> columns;
  for (const ColumnShare& share : attribution.shares) {
    const double largest = attribution.shares.front().leakage;
    if (share.leakage >=
        std::max(kPartOfTheLargest * largest, std::min(kNoiseOfARefit, largest / 2))) {
      columns.push_back(share.column);
    }
  }
  return columns;
}

Evidence evidence_of(const Gap& gap, std::string higher, std::string lower,
                     std::string difference) {
  return {{std::move(higher), gap.with_forbidden},
          {std::move(lower), gap.deployable},
          {std::move(difference), gap.leakage},
          {"interval", std::vector{gap.low, gap.high}}};
}

std::string explain_pooled_leakage(const Measurement& measurement, Verdict verdict) {
  const Gap& gap = measurement.gap;
  if (measurement.attribution.shares.empty()) {
    return fmt::format(
        "No forbidden column is in the table, so none adds to the AUC of {:.4f}. Leaks in "
        "undeclared columns were not measured.",
        gap.deployable);
  }
  if (verdict == Verdict::kTrusted) {
    return fmt::format(
        "The forbidden columns add nothing beyond noise: the AUC is {:.4f} with them and {:.4f} "
        "without.",
        gap.with_forbidden, gap.deployable);
  }
  if (gap.low <= 0 && measurement.damage == Damage::kLow && verdict != Verdict::kRisky) {
    return fmt::format(
        "No leak stands out: the AUC is {:.4f} with the forbidden columns and {:.4f} without. {}",
        gap.with_forbidden, gap.deployable,
        verdict == Verdict::kInconclusive
            ? fmt::format("But the data is too thin to rule out a leak of {:.4f}.", gap.high)
            : "Only --tier certify can clear them.");
  }
  return {};
}

std::string_view explain_null(Verdict verdict) {
  switch (verdict) {
    case Verdict::kRisky:
    case Verdict::kFailed:
      return "Shuffling confirms that this is not noise.";
    case Verdict::kTrusted:
    case Verdict::kInconclusive:
      return "Shuffling could not tell this from noise.";
    default:
      return "--tier certify tests whether this could be noise.";
  }
}

}  // namespace

std::span<const Rule> leakage_rules() { return kLeakageRules; }

std::string explain_leakage(const Measurement& measurement, Verdict verdict) {
  const bool pooled = measurement.window == Window::kPooled;
  if (pooled) {
    std::string no_leak = explain_pooled_leakage(measurement, verdict);
    if (!no_leak.empty()) return no_leak;
  }
  const Gap& gap = measurement.gap;
  return fmt::format(
      "{}{:.4f} of the {:.4f} AUC {} false, and comes from {}. The score to expect in use is "
      "{:.4f}. {}",
      pooled ? "" : fmt::format("In the latest periods only ({}), ", measurement.span), gap.leakage,
      gap.with_forbidden, gap.low > 0 && verdict != Verdict::kInconclusive ? "is" : "may be",
      quote_all(accused_columns(measurement.attribution), 3), gap.deployable,
      explain_null(verdict));
}

Finding leakage_finding(const Measurement& measurement, const Rung& rung) {
  Finding finding{
      .rule = measurement.window == Window::kPooled ? kMeasuredLeakage : kLatestPeriodLeakage,
      .severity = rung.severity.value_or(Severity::kLow),
      .basis = Basis::kMeasured,
      .message = explain_leakage(measurement, rung.verdict),
      .evidence = evidence_of(measurement.gap, "with_forbidden_score", "deployable_score",
                              "fixable_leakage")};
  finding.evidence.emplace_back("verdict", std::string(name_of(rung.verdict)));
  finding.evidence.emplace_back("damage", std::string(name_of(measurement.damage)));
  const bool accuses = measurement.gap.low > 0 || measurement.damage != Damage::kLow ||
                       rung.verdict == Verdict::kRisky;
  if (accuses) {
    finding.columns = accused_columns(measurement.attribution);
  } else if (measurement.attribution.shares.empty()) {
    finding.remediation = "Name the columns that are filled in after the prediction with --forbid.";
  } else {
    finding.remediation = "Keep the forbidden columns out of the model all the same.";
  }
  return finding;
}

Finding memorised_entities_finding(const Dataset& data, const Gap& gap) {
  constexpr double kMaterialMemory = 0.01;
  const bool material = gap.low > 0 && gap.leakage >= kMaterialMemory;
  const std::string entity = data.entities ? data.table.column(data.entities->column).name() : "";
  return {.rule = kEntityMemorised,
          .severity = material ? Severity::kHigh : Severity::kLow,
          .basis = Basis::kMeasured,
          .columns = {entity},
          .message = fmt::format(
              "The target hardly varies within {}, so the folds keep entities apart. Plain forward "
              "folds score {:.4f} against {:.4f}{}.",
              quote(entity), gap.with_forbidden, gap.deployable,
              material ? fmt::format(": {:.4f} comes from remembering them", gap.leakage) : ""),
          .evidence = evidence_of(gap, "forward_score", "entities_apart_score", "gap")};
}

Finding no_headroom_finding(double deployable) {
  return {.rule = kNoHeadroom,
          .severity = Severity::kHigh,
          .basis = Basis::kSuspected,
          .message = fmt::format("The AUC is {:.4f} with no forbidden column. Either the task is "
                                 "trivial or an undeclared column holds the answer.",
                                 deployable),
          .evidence = {{"deployable_score", deployable}}};
}

Finding unstable_verdict_finding(std::span<const Verdict> verdicts, Severity severity) {
  std::vector<std::string> names;
  for (const Verdict verdict : verdicts) names.emplace_back(name_of(verdict));
  return {.rule = kUnstableVerdict,
          .severity = severity,
          .basis = Basis::kMeasured,
          .message = fmt::format("The verdict changes with the seed: {}.", fmt::join(names, ", ")),
          .evidence = {{"verdicts", names}}};
}

Finding too_little_data_finding(std::string_view shortfall) {
  return {.rule = kTooLittleData,
          .severity = Severity::kHigh,
          .basis = Basis::kMeasured,
          .message = fmt::format("Too little data to measure: {}.", shortfall)};
}

}  // namespace assay
