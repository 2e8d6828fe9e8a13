#include "assay/leakage/verdict.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "assay/base/text.h"
#include "assay/leakage/findings.h"
#include "assay/leakage/ladder.h"

namespace assay {
namespace {

// From here up, even a copy of the target adds too little to be seen.
constexpr double kScoreWithNoHeadroom = 0.999;

Rung rung_of(const Measurement& measurement, size_t run, const DamageThresholds& thresholds) {
  std::optional<bool> confirmed;
  if (run < measurement.nulls.size()) confirmed = measurement.nulls[run].confirmed;
  return climb_ladder(measurement.gap, confirmed, thresholds);
}

struct Decision {
  size_t measurement;
  Rung rung;
};

// The worst of the judged windows, under one seed of the null.
Decision decide(const Audit& audit, size_t run, const DamageThresholds& thresholds) {
  Decision worst{0, rung_of(audit.measurements.front(), run, thresholds)};
  for (size_t i = 1; i < audit.measurements.size(); ++i) {
    if (!audit.measurements[i].judged) continue;
    const Rung rung = rung_of(audit.measurements[i], run, thresholds);
    if (rung.severity && rung.severity >= worst.rung.severity) worst = {i, rung};
  }
  return worst;
}

// The finding of a verdict that changes with the seed is as severe as the worst of them: doubt
// between two blocking verdicts must not unblock.
std::optional<Finding> test_stability(Audit& audit, const DamageThresholds& thresholds) {
  const size_t runs = audit.measurements.front().nulls.size();
  if (runs < 2) return std::nullopt;
  Severity worst = Severity::kHigh;
  for (size_t run = 0; run < runs; ++run) {
    const Rung rung = decide(audit, run, thresholds).rung;
    audit.verdicts_by_seed.push_back(rung.verdict);
    worst = std::max(worst, rung.severity.value_or(Severity::kLow));
  }
  if (std::ranges::count(audit.verdicts_by_seed, audit.verdict) ==
      std::ssize(audit.verdicts_by_seed)) {
    return std::nullopt;
  }
  return unstable_verdict_finding(audit.verdicts_by_seed, worst);
}

std::string explain_suspects(const Audit& audit) {
  std::vector<std::string> names;
  size_t proved = 0;
  for (const Suspect& suspect : audit.suspects) {
    names.insert(names.end(), suspect.columns.begin(), suspect.columns.end());
    proved += suspect.basis == Basis::kProved ? suspect.columns.size() : 0;
  }
  const bool one = names.size() == 1;
  std::string_view charge = proved == 0 ? "may leak the outcome" : "leak the outcome, or may";
  if (proved == names.size()) charge = one ? "leaks the outcome" : "leak the outcome";
  std::string text = fmt::format("{} {}.", quote_all(names, 4), charge);
  if (const std::optional<Gap>& gap = audit.suspected_leakage) {
    text += fmt::format(" Without {} the {} is {:.4f}, not {:.4f}.", one ? "it" : "them",
                        audit.metric.label, gap->deployable, gap->with_forbidden);
  }
  return text;
}

}  // namespace

std::vector<Finding> reach_verdict(Audit& audit, const DamageThresholds& thresholds) {
  const Decision decision = decide(audit, 0, thresholds);
  audit.decisive = decision.measurement;
  audit.verdict = decision.rung.verdict;
  audit.headline = explain_leakage(audit.measurements[audit.decisive], audit.verdict, audit);

  std::vector<Finding> findings;
  for (const Measurement& measurement : audit.measurements) {
    const Rung rung = rung_of(measurement, 0, thresholds);
    // That the pooled folds are clean is not worth saying beside a hidden leak or a suspect.
    const bool worth_saying =
        measurement.window != Window::kPooled ||
        (rung.severity && (measurement.shows_a_leak() || rung.severity > Severity::kLow ||
                           (audit.decisive == 0 && audit.suspects.empty())));
    if (measurement.judged && worth_saying) {
      findings.push_back(leakage_finding(measurement, rung, audit));
    }
  }
  if (auto unstable = test_stability(audit, thresholds)) {
    audit.verdict = Verdict::kInconclusive;
    audit.headline = fmt::format("{} With the first seed: {}", unstable->message, audit.headline);
    findings.push_back(std::move(*unstable));
  }
  const double left = audit.suspected_leakage.value_or(audit.measurements.front().gap).deployable;
  if (left >= kScoreWithNoHeadroom) findings.push_back(no_headroom_finding(left, audit.metric));
  return findings;
}

void overrule_verdict(Audit& audit, std::span<const Finding> others) {
  const bool clear =
      audit.verdict == Verdict::kTrusted || audit.verdict == Verdict::kUnconfirmedLowDamage;
  const auto fatal = std::ranges::find_if(others, fails_the_audit);
  const auto open = std::ranges::find_if(others, leaves_a_leak_open);
  std::vector<std::string> sentences;
  if (fatal != others.end() && audit.verdict != Verdict::kFailed) {
    sentences.push_back(fatal->message);
  } else if (clear && open != others.end() && audit.suspects.empty()) {
    sentences.push_back(open->message);
  }
  const bool has_news = !sentences.empty() || !audit.suspects.empty();
  const bool says_nothing = audit.verdict == Verdict::kNotMeasured ||
                            audit.verdict == Verdict::kTrusted ||
                            (clear && !audit.measurements[audit.decisive].shows_a_leak());
  if (!has_news || !says_nothing) sentences.push_back(audit.headline);
  if (!audit.suspects.empty()) sentences.push_back(explain_suspects(audit));
  // A clean verdict is about the audit's own folds, which may be stricter than the user's.
  for (const Finding& finding : others) {
    const bool of_folds = finding.basis == Basis::kMeasured && !finding.from_scan &&
                          finding.severity == Severity::kHigh;
    if (of_folds && clear && !has_news) sentences.push_back(finding.message);
  }
  audit.headline = fmt::format("{}", fmt::join(sentences, " "));
  if (clear && has_news) audit.verdict = Verdict::kInconclusive;
  if (fatal != others.end()) audit.verdict = Verdict::kFailed;
}

}  // namespace assay
