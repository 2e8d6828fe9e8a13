#include "assay/finding/report.h"

#include <algorithm>
#include <array>

namespace assay {

std::string_view name_of(Outcome outcome) {
  constexpr std::array kNames = {"pass", "review", "block"};
  return kNames.at(static_cast<size_t>(outcome));
}

void Report::add(std::span<const Finding> more_findings,
                 std::span<const NotChecked> more_not_checked) {
  findings.insert(findings.end(), more_findings.begin(), more_findings.end());
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
  not_checked.insert(not_checked.end(), more_not_checked.begin(), more_not_checked.end());
}

Outcome Report::outcome() const {
  Severity worst = Severity::kLow;
  for (const Finding& finding : findings) worst = std::max(worst, finding.severity);
  if (worst == Severity::kCritical) return Outcome::kBlock;
  return worst == Severity::kLow ? Outcome::kPass : Outcome::kReview;
}

int Report::risk_score() const {
  constexpr std::array kPoints = {3, 7, 15, 30};
  int score = 0;
  for (const Finding& finding : findings) {
    score = std::min(score + kPoints.at(static_cast<size_t>(finding.severity)), 100);
  }
  return score;
}

}  // namespace assay
