#include "assay/learn/cuts_simd.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "assay/learn/cuts_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace assay::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::CappedTag<uint64_t, 8>;
using Floats = hn::CappedTag<float, kCutPadding>;
using Ints = hn::Rebind<int32_t, Floats>;

template <size_t kDistance>
HWY_INLINE hn::Vec<Words> add_lanes_before(hn::Vec<Words> sums) {
  const Words d;
  if constexpr (kDistance >= MaxLanes(d)) {
    return sums;
  } else {
    const auto before = (Iota(d, 0) - Set(d, kDistance)) & Set(d, Lanes(d) - 1);
    const auto shifted = TableLookupLanes(sums, IndicesFromVec(d, before));
    return add_lanes_before<2 * kDistance>(sums + IfThenZeroElse(FirstN(d, kDistance), shifted));
  }
}

void running_sums_kernel(const Sums* histogram, std::span<const CutRun> runs, Sums* cuts) {
  const Words d;
  for (const CutRun run : runs) {
    if constexpr (MaxLanes(d) < 4) {
      Sums sum = 0;
      for (size_t i = 0; i < run.count; ++i) cuts[run.to + i] = sum += histogram[run.from + i];
    } else {
      const auto last_lane = IndicesFromVec(d, Set(d, Lanes(d) - 1));
      auto carried = Zero(d);
      for (size_t i = 0; i < run.count; i += Lanes(d)) {
        const auto sums = add_lanes_before<1>(LoadU(d, histogram + run.from + i));
        StoreU(sums + carried, d, cuts + run.to + i);
        carried = carried + TableLookupLanes(sums, last_lane);
      }
    }
  }
}

void subtract_kernel(std::span<Sums> whole, const Sums* part) {
  const Words d;
  for (size_t i = 0; i < whole.size(); i += Lanes(d)) {
    StoreU(LoadU(d, &whole[i]) - LoadU(d, part + i), d, &whole[i]);
  }
}

void drain_kernel(std::span<Sums> whole, Sums* part) {
  const Words d;
  for (size_t i = 0; i < whole.size(); i += Lanes(d)) {
    StoreU(LoadU(d, &whole[i]) + LoadU(d, part + i), d, &whole[i]);
    StoreU(Zero(d), d, part + i);
  }
}

HWY_INLINE hn::Mask<Ints> is_large_enough(hn::Vec<Ints> hessian, const SideLimits& limits) {
  const Ints i;
  const auto rows = hessian & Set(i, limits.count_mask);
  return And(hessian > Set(i, limits.least_hessian - 1),
             Or(rows > Set(i, limits.least_rows - 1), hessian > Set(i, limits.hessian_of_too_few)));
}

template <bool kPenalised>
HWY_INLINE BestCut search_cuts(std::span<const Sums> cuts, Sums total,
                               const SideLimits& given_limits) {
  const Floats f;
  const Ints i;
  const SideLimits limits = given_limits;
  const auto total_hessian = static_cast<float>(hessian_of(total)) + 2 * limits.l2;
  const auto penalised = [&](hn::Vec<Ints> hessian) HWY_ATTR {
    return kPenalised ? ConvertTo(f, hessian) + Set(f, limits.l2) : ConvertTo(f, hessian);
  };
  const auto slope = Set(f, static_cast<float>(gradient_of(total)) / total_hessian);
  const auto* halves = reinterpret_cast<const int32_t*>(cuts.data());
  BestCut best;
  auto bar = Zero(f);
  for (size_t cut = 0; cut < cuts.size(); cut += Lanes(f)) {
    auto left = Zero(i);
    auto gradient = Zero(i);
    LoadInterleaved2(i, halves + 2 * cut, left, gradient);
    const auto right = Set(i, hessian_of(total)) - left;
    // The gain over H is above / below, a form that subtracts no large terms.
    const auto excess = ConvertTo(f, gradient) - slope * penalised(left);
    const auto above = excess * excess;
    const auto below = penalised(left) * penalised(right);
    // Few cuts come near the best so far, and only those are worth a division.
    const auto near = above > bar * below;
    if (HWY_LIKELY(AllFalse(f, near))) continue;
    const auto allowed = And(And(is_large_enough(left, limits), is_large_enough(right, limits)),
                             FirstN(i, std::min(cuts.size() - cut, Lanes(i))));
    const auto gains = IfThenElseZero(RebindMask(f, allowed), above / below);
    if (AllFalse(f, gains > Set(f, best.gain))) continue;
    const auto top = MaxOfLanes(f, gains);
    best = {GetLane(top), static_cast<uint32_t>(cut + FindFirstTrue(f, gains == top))};
    bar = top * Set(f, 0.999F);
  }
  return {best.gain * total_hessian, best.index};
}

BestCut best_cut_kernel(std::span<const Sums> cuts, Sums total, const SideLimits& limits) {
  if (limits.l2 == 0) return search_cuts<false>(cuts, total, limits);
  // The search gives the leaf the penalties of both its sides, and it has only one.
  const BestCut best = search_cuts<true>(cuts, total, limits);
  const auto gradient = static_cast<float>(gradient_of(total));
  const float hessian = static_cast<float>(hessian_of(total)) + limits.l2;
  const float surplus = gradient * gradient / hessian * (limits.l2 / (hessian + limits.l2));
  return {std::max(best.gain - surplus, 0.0F), best.index};
}

// Quadratic, but with no branch to guess: at 256 keys or fewer it beats a sort.
void rank_kernel(std::span<const int32_t> keys, int32_t* ranks) {
  const Ints i;
  for (size_t begin = 0; begin < keys.size(); begin += Lanes(i)) {
    const auto these = LoadU(i, &keys[begin]);
    auto below = Zero(i);
    for (const int32_t key : keys) below = below - VecFromMask(i, Set(i, key) < these);
    StoreU(below, i, ranks + begin);
  }
}

}  // namespace
}  // namespace assay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay {

HWY_EXPORT(running_sums_kernel);
HWY_EXPORT(subtract_kernel);
HWY_EXPORT(drain_kernel);
HWY_EXPORT(best_cut_kernel);
HWY_EXPORT(rank_kernel);

void write_running_sums(const Sums* histogram, std::span<const CutRun> runs, Sums* cuts) {
  HWY_DYNAMIC_DISPATCH(running_sums_kernel)(histogram, runs, cuts);
}

void subtract_sums(std::span<Sums> whole, const Sums* part) {
  HWY_DYNAMIC_DISPATCH(subtract_kernel)(whole, part);
}

void drain_sums(std::span<Sums> whole, Sums* part) {
  HWY_DYNAMIC_DISPATCH(drain_kernel)(whole, part);
}

BestCut find_best_cut(std::span<const Sums> cuts, Sums total, const SideLimits& limits) {
  return HWY_DYNAMIC_DISPATCH(best_cut_kernel)(cuts, total, limits);
}

void rank_keys(std::span<const int32_t> keys, int32_t* ranks) {
  HWY_DYNAMIC_DISPATCH(rank_kernel)(keys, ranks);
}

}  // namespace assay
#endif
