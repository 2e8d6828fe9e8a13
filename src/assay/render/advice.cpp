#include "assay/render/advice.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/finding/config_lines.h"
#include "assay/render/sentences.h"

namespace assay {
namespace {

constexpr size_t kMostRemediesAdvised = 5;

std::string_view plain_scan_verdict(Outcome outcome) {
  if (outcome == Outcome::kBlock) return "Do not train on this table as it is";
  return outcome == Outcome::kReview ? "Review this table before training on it"
                                     : "The scan found nothing serious, and measured no score";
}

std::string_view plain_code_verdict(const CodeSummary& code, const Report& report) {
  if (report.outcome() == Outcome::kBlock) return "Do not rely on the scores of this code";
  if (report.outcome() == Outcome::kReview) return "Review this code before relying on its scores";
  if (!report.complete) return "Some of this code could not be checked";
  return code.files_that_fit == 0 ? "No model was found in this code, so no score was checked"
                                  : "No serious leak was found in this code";
}

std::string_view plain_measured_verdict(const Audit& audit, Outcome outcome) {
  const bool passes = outcome == Outcome::kPass;
  switch (audit.verdict) {
    case Verdict::kFailed:
      return "Do not rely on this score";
    case Verdict::kRisky:
      return "Part of this score is false";
    case Verdict::kUnconfirmedHighDamage:
      return "A serious part of this score looks false";
    case Verdict::kUnconfirmedLowDamage:
      if (audit.measurements[audit.decisive].gap.low > 0)
        return "A small part of this score looks false";
      return passes ? "No leak stands out, but the score is not certified"
                    : "No column stands out as a leak, but other findings need an answer";
    case Verdict::kTrusted:
      return passes ? "No leak was found in this score"
                    : "No column was found to leak, but other findings need an answer";
    default:
      return audit.suspects.empty() ? "This score could not be cleared"
                                    : "This score is in doubt until its suspects are answered";
  }
}

std::vector<std::string> columns_of_suspects(const Audit& audit) {
  std::vector<std::string> columns;
  for (const Suspect& suspect : audit.suspects) {
    columns.insert(columns.end(), suspect.columns.begin(), suspect.columns.end());
  }
  return columns;
}

std::string step_for_suspects(const Audit& audit) {
  std::vector<std::string> columns;
  for (const Suspect& suspect : audit.suspects) {
    if (suspect.basis == Basis::kProved) continue;
    columns.insert(columns.end(), suspect.columns.begin(), suspect.columns.end());
  }
  return fmt::format(
      "Find out when {} {}, and audit again.", quote_all(columns, 4),
      columns.size() == 1
          ? "is filled in. Forbid it, or record why it is known before the prediction"
          : "are filled in. Forbid those that come after the prediction, record why "
            "the others are known before it");
}

std::string step_for_finding(const Finding& finding, const Report& report) {
  const Suspect* suspect = suspect_behind(finding, report);
  if (report.audit && suspect && suspect->basis != Basis::kProved) {
    return step_for_suspects(*report.audit);
  }
  const std::string_view remedy = remedy_without_lines(finding);
  if (finding.location || finding.columns.empty()) return place_before(finding).append(remedy);
  return fmt::format("{}: {}", quote_all(finding.columns, 3), remedy);
}

// What would make the evidence stronger, if anything.
std::string_view step_for_evidence(const Report& report) {
  if (report.code) return "Run assay audit on the training table: code cannot show a leaky column.";
  if (!report.audit) return "Run assay audit to measure how much of a model's score is false.";
  const Audit& audit = *report.audit;
  if (audit.measurements.empty()) {
    if (!report.complete) return "";
    return report.kind == "audit-plan"
               ? "If the roles and the folds are as you meant them, run again without --dry-run."
               : "Run again with --tier audit to measure how much of a model's score is false.";
  }
  const bool any_forbidden = !audit.measurements.front().attribution.shares.empty();
  if (!any_forbidden && audit.suspects.empty()) {
    return "If any column is filled in after the prediction, name it with --forbid and audit "
           "again.";
  }
  if (any_forbidden && audit.tier != Tier::kCertify) {
    return "Run again with --tier certify to test the leakage against noise.";
  }
  return audit.verdict == Verdict::kTrusted
             ? "Keep the forbidden columns out of the model, and quote the deployable score."
             : "";
}

}  // namespace

std::string_view verdict_in_plain_words(const Report& report) {
  const Outcome outcome = report.outcome();
  if (report.code) return plain_code_verdict(*report.code, report);
  if (!report.audit) return plain_scan_verdict(outcome);
  const Audit& audit = *report.audit;
  if (!audit.measurements.empty()) return plain_measured_verdict(audit, outcome);
  if (!report.complete && outcome != Outcome::kBlock && audit.verdict == Verdict::kInconclusive) {
    return "There is too little data to say whether the score is real";
  }
  return report.kind == "audit-plan" ? "A dry run: nothing has been measured or cleared"
                                     : plain_scan_verdict(outcome);
}

std::string reason_for_verdict(const Report& report) {
  if (report.audit) return report.audit->headline;
  if (report.outcome() == Outcome::kPass) return count_findings(report);
  const Finding& worst = report.findings.front();
  return fmt::format("{}{} {}", place_before(worst), worst.message, count_findings(report));
}

std::vector<NextStep> next_steps_for(const Report& report) {
  std::vector<NextStep> steps;
  size_t left_over = 0;
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::kLow && !suspect_behind(finding, report)) continue;
    std::string text = step_for_finding(finding, report);
    if (std::ranges::find(steps, text, &NextStep::text) != steps.end()) continue;
    if (steps.size() < kMostRemediesAdvised) {
      steps.push_back({std::move(text), &finding});
    } else {
      ++left_over;
    }
  }
  if (left_over > 0) {
    steps.push_back({fmt::format("Answer {} below.", count_of(left_over, "more finding"))});
  }
  if (const std::string_view step = step_for_evidence(report); !step.empty()) {
    steps.push_back({std::string(step)});
  }
  if (steps.empty()) steps.push_back({"Read what was not checked before relying on this report."});
  return steps;
}

const Suspect* suspect_behind(const Finding& finding, const Report& report) {
  if (!report.audit) return nullptr;
  const std::vector<Suspect>& suspects = report.audit->suspects;
  const auto found = std::ranges::find(suspects, finding.message, &Suspect::evidence);
  return found == suspects.end() ? nullptr : &*found;
}

std::string_view remedy_without_lines(const Finding& finding) {
  const std::string_view remedy = remedy_of(finding);
  return remedy.substr(0, remedy.find(" To accept the charge, "));
}

std::vector<LineToPaste> lines_to_paste(const Report& report) {
  if (!report.audit || report.audit->suspects.empty()) return {};
  std::vector<LineToPaste> lines = {
      {"Under 'contract' in the config, forbid those that come after the prediction:",
       line_to_accept(columns_of_suspects(*report.audit), report.data)}};
  if (std::string line = line_to_dismiss(report.audit->suspects, report.data); !line.empty()) {
    lines.push_back(
        {"For each that is known before it, fill in the reason instead:", std::move(line)});
  }
  return lines;
}

}  // namespace assay
