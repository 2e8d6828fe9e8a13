#include "assay/leakage/ladder.h"

#include <algorithm>

namespace assay {
namespace {

bool stands_out(const Measurement& other, const Gap& pooled) {
  constexpr double kSmallestHiddenLeak = 0.01;
  // Folds inside one block train on little, which widens any gap; only a large one counts there.
  const bool material = other.damage != Damage::kLow || (other.window != Window::kInsideLatest &&
                                                         other.gap.leakage >= kSmallestHiddenLeak);
  // These are extra looks, so they must clear about three standard errors, not two.
  const double surely = other.gap.leakage - 1.5 * (other.gap.leakage - other.gap.low);
  return material && surely > (pooled.low > 0 ? pooled.high : 0);
}

// A block has few rows and one model, whose own luck no interval shows. A leak that is really there
// also shows in a second window.
bool is_seconded(const Measurement& late, std::span<const Measurement> others) {
  return late.window == Window::kAcrossTime ||
         std::ranges::any_of(others, [&](const Measurement& other) {
           return other.window != late.window && other.gap.low > 0;
         });
}

// A leak that is nearly as large across all periods is not one of the latest.
bool is_everywhere(const Measurement& late, std::span<const Measurement> others,
                   const Gap& pooled) {
  return std::ranges::any_of(others, [&](const Measurement& other) {
    return other.window == Window::kAcrossTime && late.window != other.window &&
           stands_out(other, pooled) && other.damage >= late.damage &&
           other.gap.leakage >= 0.8 * late.gap.leakage;
  });
}

}  // namespace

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

bool is_a_close_call(const Gap& gap, const DamageThresholds& thresholds) {
  return damage_of(gap, thresholds) != Damage::kLow && gap.leakage < thresholds.high_leakage &&
         gap.leakage < 3 * (gap.leakage - gap.low);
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

std::optional<size_t> find_hidden_leak(std::span<const Measurement> windows) {
  const Measurement& pooled = windows.front();
  const std::span<const Measurement> others = windows.subspan(1);
  if (pooled.damage != Damage::kLow) return std::nullopt;
  std::optional<size_t> worst;
  for (size_t i = 1; i < windows.size(); ++i) {
    const Measurement& window = windows[i];
    if (stands_out(window, pooled.gap) && is_seconded(window, others) &&
        !is_everywhere(window, others, pooled.gap) &&
        (!worst || window.damage > windows[*worst].damage)) {
      worst = i;
    }
  }
  return worst;
}

bool leaves_a_leak_open(const Finding& finding) {
  const Category category = finding.rule->category;
  if (category == Category::kIdentifier)
    return finding.severity >= Severity::kHigh && !finding.columns.empty();
  return finding.severity >= Severity::kMedium && finding.basis != Basis::kMeasured &&
         (category == Category::kTargetLeakage || category == Category::kTime);
}

bool fails_the_audit(const Finding& finding) {
  const Category category = finding.rule->category;
  return finding.severity == Severity::kCritical &&
         (category == Category::kTargetLeakage || category == Category::kTime ||
          category == Category::kSplit);
}

}  // namespace assay
