#include "assay/leakage/ladder.h"

namespace assay {

Damage damage_of(const Gap& gap, const DamageThresholds& thresholds) {
  // A share of next to no headroom is noise unless the leakage is clear of zero.
  const double share = gap.low > 0 ? gap.headroom_share.value_or(0) : 0;
  if (gap.leakage >= thresholds.severe_leakage || share >= thresholds.severe_share) {
    return Damage::kSevere;
  }
  if (gap.leakage >= thresholds.high_leakage || share >= thresholds.high_share) {
    return Damage::kHigh;
  }
  return Damage::kLow;
}

Rung climb_ladder(const Gap& gap, std::optional<bool> confirmed,
                  const DamageThresholds& thresholds) {
  const Damage damage = damage_of(gap, thresholds);
  if (!confirmed) {
    if (damage != Damage::kLow) return {Verdict::kUnconfirmedHighDamage, Severity::kCritical};
    return {Verdict::kUnconfirmedLowDamage, gap.low > 0 ? Severity::kMedium : Severity::kLow};
  }
  if (*confirmed) {
    if (damage == Damage::kSevere) return {Verdict::kFailed, Severity::kCritical};
    return {Verdict::kRisky, damage == Damage::kHigh ? Severity::kCritical : Severity::kHigh};
  }
  if (damage == Damage::kLow && gap.high < thresholds.high_leakage) {
    return {Verdict::kTrusted, std::nullopt};
  }
  return {Verdict::kInconclusive, Severity::kHigh};
}

bool shows_only_there(const Measurement& late, const Measurement& pooled) {
  constexpr double kSmallestLateLeak = 0.01;
  if (pooled.damage != Damage::kLow) return false;
  // Folds inside one block train on little, which widens any gap; only a large one counts there.
  const bool material = late.damage != Damage::kLow ||
                        (late.window == Window::kLatest && late.gap.leakage >= kSmallestLateLeak);
  // These are extra looks at few rows, so they must clear about three standard errors, not two.
  const double surely = late.gap.leakage - 1.5 * (late.gap.leakage - late.gap.low);
  return material && surely > (pooled.gap.low > 0 ? pooled.gap.high : 0);
}

bool fails_the_audit(const Finding& finding) {
  const Category category = finding.rule->category;
  return finding.severity == Severity::kCritical &&
         (category == Category::kTargetLeakage || category == Category::kTime ||
          category == Category::kSplit);
}

}  // namespace assay
