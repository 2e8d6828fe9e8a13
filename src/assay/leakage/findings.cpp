#include "assay/leakage/findings.h"

#include <algorithm>
#include <array>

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
    Rule{"LEAKAGE_ACROSS_TIME", Category::kTargetLeakage, Severity::kCritical,
         "A leak that shows in folds which mix the periods, and not in forward ones.",
         "A backfilled or drifting column inflates a random split's score and spoils the model.",
         kDropTheColumns},
    Rule{"ENTITY_MEMORISED", Category::kSplit, Severity::kHigh,
         "The score that comes from remembering entities: in shuffled rows, or in forward folds if "
         "the target hardly varies within one.",
         "Such folds test on answers that the model has seen. New entities score less.",
         "Keep each entity on one side of every split, or use a target that is known period by "
         "period."},
    Rule{
        "NO_HEADROOM", Category::kTargetLeakage, Severity::kHigh,
        "A score of 0.999 or more without the forbidden columns and the suspects.",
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
    Rule{"LABELS_NOT_YET_KNOWN", Category::kTime, Severity::kHigh,
         "The score that forward folds owe to training labels whose horizon had not passed.",
         "Those labels reach into the test periods, and a model in use could not have had them.",
         "Leave a gap of one horizon before each test period, and quote the deployable score."},
    Rule{"COPIES_MEMORISED", Category::kSplit, Severity::kHigh,
         "Identical rows, and the score that shuffled folds owe to having them on both sides.",
         "A model is then tested on rows that it was trained on, as after oversampling.",
         "Drop the copies, or oversample inside each training fold only."},
    Rule{"LEAK_BEYOND_THE_MODEL", Category::kTargetLeakage, Severity::kHigh,
         "A forbidden column that scores far better alone than the model does with it.",
         "The model cannot use the leak, so its cost measures as nothing. A better model would use "
         "it.",
         "Audit with the default estimator, and keep the column out of the model."},
};
constexpr const Rule* kMeasuredLeakage = &std::get<0>(kLeakageRules);
constexpr const Rule* kLatestPeriodLeakage = &std::get<1>(kLeakageRules);
constexpr const Rule* kLeakageAcrossTime = &std::get<2>(kLeakageRules);
constexpr const Rule* kEntityMemorised = &std::get<3>(kLeakageRules);
constexpr const Rule* kNoHeadroom = &std::get<4>(kLeakageRules);
constexpr const Rule* kUnstableVerdict = &std::get<5>(kLeakageRules);
constexpr const Rule* kTooLittleData = &std::get<6>(kLeakageRules);
constexpr const Rule* kLabelsNotYetKnown = &std::get<7>(kLeakageRules);
constexpr const Rule* kCopiesMemorised = &std::get<8>(kLeakageRules);
constexpr const Rule* kLeakBeyondTheModel = &std::get<9>(kLeakageRules);

// The largest share, and those that are not mere noise beside it. Only noise makes a share
// negative, so the lowest one shows how far noise reaches.
std::vector<std::string> accused_columns(const Attribution& attribution) {
  constexpr double kPartOfTheLargest = 0.05;
  constexpr double kNoiseOfARefit = 0.002;
  const double largest = attribution.shares.front().leakage;
  const double noise = std::max(kNoiseOfARefit, -2 * attribution.shares.back().leakage);
  const double least = std::max(kPartOfTheLargest * largest, std::min(noise, largest / 2));
  std::vector<std::string> columns;
  for (const ColumnShare& share : attribution.shares) {
    if (share.leakage >= least) columns.push_back(share.column);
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

std::string explain_no_leak(const Measurement& measurement, Verdict verdict, const Audit& audit) {
  const Gap& gap = measurement.gap;
  if (measurement.attribution.shares.empty()) {
    return fmt::format(
        "No feature is forbidden and none is suspect, so the {} of {:.4f} stands as measured.",
        audit.metric.label, gap.deployable);
  }
  const std::string scores =
      fmt::format("the {} is {:.4f} with the forbidden columns and {:.4f} without",
                  audit.metric.label, gap.with_forbidden, gap.deployable);
  if (verdict == Verdict::kTrusted) {
    return fmt::format("{}: {}.", gap.high < 0 ? "No leak, only a loss" : "No leak beyond noise",
                       scores);
  }
  return fmt::format(
      "No leak stands out: {}. {}", scores,
      verdict == Verdict::kInconclusive
          ? fmt::format("But the data is too thin to rule out a leak of {:.4f}.", gap.high)
          : "Only --tier certify can clear them.");
}

const Rule* rule_of(Window window) {
  if (window == Window::kPooled) return kMeasuredLeakage;
  return window == Window::kAcrossTime ? kLeakageAcrossTime : kLatestPeriodLeakage;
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

Finding fold_finding(const Rule* rule, const Gap& gap, const std::string& scores,
                     std::string_view cause) {
  constexpr double kMaterialFall = 0.01;
  if (gap.low <= 0 || gap.leakage < kMaterialFall) {
    return {rule, Severity::kLow, Basis::kMeasured, {}, scores + "."};
  }
  return {rule,
          Severity::kHigh,
          Basis::kMeasured,
          {},
          fmt::format("{}: {:.4f} comes from {}.", scores, gap.leakage, cause)};
}

Finding memorised_entities_finding(const std::string& entity, const Gap& gap, bool forward) {
  const std::string lead =
      forward ? fmt::format(
                    "The target hardly varies within {}, so the folds keep entities apart. "
                    "Plain forward folds score",
                    quote(entity))
              : fmt::format("With each {} on both sides, shuffled rows score", quote(entity));
  Finding finding = fold_finding(
      kEntityMemorised, gap,
      fmt::format("{} {:.4f} against {:.4f}", lead, gap.with_forbidden, gap.deployable),
      "remembering them");
  if (finding.severity != Severity::kLow) finding.columns = {entity};
  finding.evidence =
      evidence_of(gap, forward ? "forward_score" : "shuffled_score", "entities_apart_score", "gap");
  return finding;
}

Finding memorised_copies_finding(size_t copies, const Gap& gap) {
  Finding finding = fold_finding(kCopiesMemorised, gap,
                                 fmt::format("{} of others, so the folds keep them together. "
                                             "Shuffled rows score {:.4f} against {:.4f}",
                                             count_of(copies, "row is a copy", "rows are copies"),
                                             gap.with_forbidden, gap.deployable),
                                 "remembering them");
  finding.evidence = evidence_of(gap, "shuffled_score", "copies_together_score", "gap");
  finding.evidence.emplace_back("copies", copies);
  return finding;
}

Finding unknown_labels_finding(const Gap& gap) {
  Finding finding =
      fold_finding(kLabelsNotYetKnown, gap,
                   fmt::format("Forward folds that purge nothing score {:.4f} against {:.4f}",
                               gap.with_forbidden, gap.deployable),
                   "labels that were not yet known");
  finding.evidence = evidence_of(gap, "unpurged_score", "purged_score", "gap");
  return finding;
}

}  // namespace

std::span<const Rule> leakage_rules() { return kLeakageRules; }

std::span<const Rule* const> fold_rules() {
  static constexpr std::array kRules = {kEntityMemorised, kLabelsNotYetKnown, kCopiesMemorised};
  return kRules;
}

std::string explain_leakage(const Measurement& measurement, Verdict verdict, const Audit& audit) {
  const bool pooled = measurement.window == Window::kPooled;
  if (pooled && (verdict == Verdict::kTrusted || !measurement.shows_a_leak())) {
    return explain_no_leak(measurement, verdict, audit);
  }
  const Gap& gap = measurement.gap;
  const std::string leak = fmt::format(
      "{:.4f} of the {:.4f} {} {} false, and comes from {}.", gap.leakage, gap.with_forbidden,
      audit.metric.label, gap.low > 0 && verdict != Verdict::kInconclusive ? "is" : "may be",
      quote_all(accused_columns(measurement.attribution), 3));
  if (pooled) {
    return fmt::format("{} {} {:.4f}. {}", leak,
                       audit.suspects.empty() ? "The score to expect in use is" : "That leaves",
                       gap.deployable, explain_null(verdict));
  }
  return fmt::format("In {}, {} The pooled forward folds hide this. {}",
                     measurement.window == Window::kAcrossTime
                         ? "folds that mix the periods"
                         : fmt::format("the latest periods ({})", measurement.span),
                     leak, explain_null(verdict));
}

Finding leakage_finding(const Measurement& measurement, const Rung& rung, const Audit& audit) {
  Finding finding{.rule = rule_of(measurement.window),
                  .severity = rung.severity.value_or(Severity::kLow),
                  .basis = Basis::kMeasured,
                  .message = explain_leakage(measurement, rung.verdict, audit),
                  .evidence = evidence_of(measurement.gap, "with_forbidden_score",
                                          "deployable_score", "fixable_leakage")};
  finding.evidence.emplace_back("verdict", std::string(name_of(rung.verdict)));
  finding.evidence.emplace_back("damage", std::string(name_of(measurement.damage)));
  if (measurement.shows_a_leak()) {
    finding.columns = accused_columns(measurement.attribution);
  } else if (measurement.attribution.shares.empty()) {
    finding.remediation = "Name the columns that are filled in after the prediction with --forbid.";
  } else {
    finding.remediation = "Keep the forbidden columns out of the model all the same.";
  }
  return finding;
}

std::vector<Finding> fold_findings(const Dataset& data, const Audit& audit) {
  std::vector<Finding> findings;
  if (audit.entity_leakage && data.entities) {
    findings.push_back(memorised_entities_finding(data.table.column(data.entities->column).name(),
                                                  *audit.entity_leakage, data.periods.has_value()));
  }
  if (audit.entity_leakage && data.copies) {
    findings.push_back(
        memorised_copies_finding(data.table.rows() - data.copies->count, *audit.entity_leakage));
  }
  if (audit.overlap_leakage) findings.push_back(unknown_labels_finding(*audit.overlap_leakage));
  return findings;
}

std::vector<Finding> unused_leak_findings(const Audit& audit,
                                          std::span<const ColumnRecord> columns) {
  const double with_all = audit.measurements.front().gap.with_forbidden;
  const double least = std::max(with_all + 0.1, audit.metric.key == "r2" ? 0.25 : 0.7);
  std::vector<Finding> findings;
  for (const ColumnRecord& column : columns) {
    const double alone = column.score_alone.value_or(0);
    if (column.role != "forbidden" || alone < least) continue;
    findings.push_back(
        {kLeakBeyondTheModel,
         Severity::kHigh,
         Basis::kSuspected,
         {column.name},
         fmt::format("{} scores {:.4f} alone, but the model with every column only {:.4f}.",
                     quote(column.name), alone, with_all),
         {{"score_alone", alone}, {"with_forbidden_score", with_all}}});
  }
  return findings;
}

Finding no_headroom_finding(double score, const MetricName& metric) {
  return {.rule = kNoHeadroom,
          .severity = Severity::kHigh,
          .basis = Basis::kSuspected,
          .message =
              fmt::format("The {} is {:.4f} with no forbidden or suspect column. Either the task "
                          "is trivial or several columns hold the answer.",
                          metric.label, score),
          .evidence = {{"score", score}}};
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
