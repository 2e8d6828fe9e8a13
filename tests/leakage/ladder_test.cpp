#include "assay/leakage/ladder.h"

#include <gmock/gmock.h>

#include "assay/leakage/verdict.h"

namespace assay {
namespace {

Gap gap_of(double leakage, double deployable, double margin = 0.005) {
  return {{deployable + leakage, deployable, leakage},
          leakage - margin,
          leakage + margin,
          leakage / (1 - deployable)};
}

Audit audit_with(const Gap& gap, const std::vector<bool>& confirmed_by_seed) {
  Measurement pooled{.gap = gap, .damage = damage_of(gap, {}), .judged = true};
  pooled.attribution.shares = {{"leak", gap.leakage}};
  for (const bool confirmed : confirmed_by_seed) pooled.nulls.push_back({confirmed});
  return {.measurements = {pooled}};
}

}  // namespace

TEST(Ladder, DamageIsAbsoluteOrAShareThatIsClearOfZero) {
  EXPECT_EQ(damage_of(gap_of(0.04, 0.5), {}), Damage::kLow);
  EXPECT_EQ(damage_of(gap_of(0.10, 0.5, 0.2), {}), Damage::kHigh);
  EXPECT_EQ(damage_of(gap_of(0.15, 0.5, 0.2), {}), Damage::kSevere);
  EXPECT_EQ(damage_of(gap_of(0.02, 0.9), {}), Damage::kHigh);
  EXPECT_EQ(damage_of(gap_of(0.096, 0.904), {}), Damage::kSevere);
  EXPECT_EQ(damage_of(gap_of(0.004, 0.99), {}), Damage::kLow);
  EXPECT_EQ(damage_of(gap_of(0.04, 0.5), {.high_leakage = 0.03}), Damage::kHigh);
}

TEST(Ladder, FollowsTheTable) {
  struct Case {
    Gap gap;
    std::optional<bool> confirmed;
    Rung rung;
  };
  const Gap none = gap_of(0.001, 0.7);
  const Gap low = gap_of(0.02, 0.7);
  const Gap high = gap_of(0.05, 0.7);
  const Gap severe = gap_of(0.2, 0.7);
  using enum Verdict;
  for (const Case& row : std::vector<Case>{
           {none, {}, {kUnconfirmedLowDamage, Severity::kLow}},
           {low, {}, {kUnconfirmedLowDamage, Severity::kMedium}},
           {high, {}, {kUnconfirmedHighDamage, Severity::kCritical}},
           {severe, {}, {kUnconfirmedHighDamage, Severity::kCritical}},
           {low, true, {kRisky, Severity::kHigh}},
           {high, true, {kRisky, Severity::kCritical}},
           {severe, true, {kFailed, Severity::kCritical}},
           {low, false, {kTrusted, {}}},
           {gap_of(0.02, 0.7, 0.09), false, {kInconclusive, Severity::kHigh}},
           {high, false, {kInconclusive, Severity::kHigh}},
           {severe, false, {kInconclusive, Severity::kHigh}},
       }) {
    EXPECT_EQ(climb_ladder(row.gap, row.confirmed, {}), row.rung) << name_of(row.rung.verdict);
  }
}

TEST(Ladder, AHiddenLeakMustStandOutAndBeSeconded) {
  // The leakage of the pooled, latest, inside-latest and across-time windows.
  const auto hidden = [](std::array<double, 4> leakages, double margin = 0.005) {
    std::vector<Measurement> windows;
    for (const double leakage : leakages) {
      const Gap gap = gap_of(leakage, 0.7, margin);
      windows.push_back({static_cast<Window>(windows.size()), "", gap, damage_of(gap, {})});
    }
    return find_hidden_leak(windows);
  };
  EXPECT_EQ(hidden({0, 0.02, 0.02, 0}), 1);
  EXPECT_EQ(hidden({0, 0.02, 0.02, 0}, 0.015), std::nullopt);
  EXPECT_EQ(hidden({0, 0.2, 0, 0}), std::nullopt);
  EXPECT_EQ(hidden({0.025, 0.035, 0.035, 0.03}), std::nullopt);
  EXPECT_EQ(hidden({0.025, 0.2, 0.2, 0.1}), 1);
  EXPECT_EQ(hidden({0, 0.02, 0.2, 0.02}), 2);
  EXPECT_EQ(hidden({0, 0, 0.02, 0.006}), std::nullopt);
  EXPECT_EQ(hidden({0, 0, 0, 0.02}), 3);
  EXPECT_EQ(hidden({-0.1, 0, 0.21, 0.2}), 3);
  EXPECT_EQ(hidden({0.1, 0.25, 0.25, 0.25}), std::nullopt);
}

TEST(Verdict, ChangingWithTheSeedIsInconclusive) {
  Audit steady = audit_with(gap_of(0.01, 0.7), {false, false, false});
  EXPECT_THAT(reach_verdict(steady, {}), testing::IsEmpty());
  EXPECT_EQ(steady.verdict, Verdict::kTrusted);

  Audit shaky = audit_with(gap_of(0.01, 0.7), {false, true, false});
  EXPECT_EQ(reach_verdict(shaky, {}).back().severity, Severity::kHigh);
  EXPECT_EQ(shaky.verdict, Verdict::kInconclusive);

  Audit damaging = audit_with(gap_of(0.2, 0.7), {false, true});
  EXPECT_EQ(reach_verdict(damaging, {}).back().severity, Severity::kCritical);
  EXPECT_EQ(damaging.verdict, Verdict::kInconclusive);
}

TEST(Verdict, CriticalFindingsAboutTargetTimeOrSplitFailItAndSuspicionsLeaveItOpen) {
  const auto verdict_with = [](Category category, Severity severity) {
    const Rule rule{"OTHER", category, severity, "", "", ""};
    Audit audit{.verdict = Verdict::kTrusted};
    overrule_verdict(audit, std::vector<Finding>{{&rule, severity, Basis::kSuspected}});
    return audit.verdict;
  };
  for (const Category category : {Category::kTargetLeakage, Category::kTime, Category::kSplit}) {
    EXPECT_EQ(verdict_with(category, Severity::kCritical), Verdict::kFailed);
    EXPECT_EQ(verdict_with(category, Severity::kHigh),
              category == Category::kSplit ? Verdict::kTrusted : Verdict::kInconclusive);
    EXPECT_EQ(verdict_with(category, Severity::kLow), Verdict::kTrusted);
  }
  EXPECT_EQ(verdict_with(Category::kPrivacy, Severity::kCritical), Verdict::kTrusted);
}

}  // namespace assay
