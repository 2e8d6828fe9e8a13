#include "assay/leakage/verdict.h"

#include <algorithm>

#include <fmt/core.h>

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

}  // namespace

std::vector<Finding> reach_verdict(Audit& audit, const DamageThresholds& thresholds) {
  const Decision decision = decide(audit, 0, thresholds);
  audit.decisive = decision.measurement;
  audit.verdict = decision.rung.verdict;
  audit.headline = explain_leakage(audit.measurements[audit.decisive], audit.verdict);

  std::vector<Finding> findings;
  for (const Measurement& measurement : audit.measurements) {
    const Rung rung = rung_of(measurement, 0, thresholds);
    // That the pooled folds are clean is not worth saying beside a leak that they hide.
    const bool worth_saying =
        measurement.window != Window::kPooled ||
        (rung.severity && (audit.decisive == 0 || measurement.shows_a_leak()));
    if (measurement.judged && worth_saying) {
      findings.push_back(leakage_finding(measurement, rung));
    }
  }
  if (auto unstable = test_stability(audit, thresholds)) {
    audit.verdict = Verdict::kInconclusive;
    audit.headline = fmt::format("{} With the first seed: {}", unstable->message, audit.headline);
    findings.push_back(std::move(*unstable));
  }
  const double deployable = audit.measurements.front().gap.deployable;
  if (deployable >= kScoreWithNoHeadroom) {
    findings.push_back(no_headroom_finding(deployable));
    if (decision.rung.severity < Severity::kHigh) audit.headline = findings.back().message;
    if (audit.verdict == Verdict::kTrusted) audit.verdict = Verdict::kInconclusive;
  }
  return findings;
}

void overrule_verdict(Audit& audit, std::span<const Finding> others) {
  const auto fatal = std::ranges::find_if(others, fails_the_audit);
  if (fatal == others.end() || audit.verdict == Verdict::kFailed) return;
  const bool measured_a_leak =
      audit.verdict == Verdict::kRisky || audit.verdict == Verdict::kUnconfirmedHighDamage;
  audit.verdict = Verdict::kFailed;
  audit.headline =
      measured_a_leak ? fmt::format("{} {}", fatal->message, audit.headline) : fatal->message;
}

}  // namespace assay
