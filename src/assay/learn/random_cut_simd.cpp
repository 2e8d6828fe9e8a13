#include "assay/learn/random_cut_simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "assay/learn/random_cut_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace assay::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Ints = hn::CappedTag<int32_t, kGatherPadding>;
using Bytes = hn::Rebind<uint8_t, Ints>;

BinRange range_kernel(std::span<const uint8_t> bins) {
  const Ints i;
  // Less one, the missing bin wraps round to the top, out of the way of the lowest value.
  auto below_lowest = Set(i, 0xFF);
  auto highest = Zero(i);
  auto any_below = Zero(i);
  for (size_t row = 0; row < bins.size(); row += Lanes(i)) {
    const auto bin = PromoteTo(i, LoadU(Bytes(), &bins[row]));
    const auto below = bin - Set(i, 1);
    below_lowest = Min(below_lowest, below & Set(i, 0xFF));
    highest = Max(highest, bin);
    any_below = any_below | below;
  }
  return {static_cast<uint32_t>(GetLane(MinOfLanes(i, below_lowest)) + 1),
          static_cast<uint32_t>(GetLane(MaxOfLanes(i, highest))),
          !AllFalse(i, any_below < Zero(i))};
}

Sums sum_kernel(std::span<const uint8_t> bins, const int32_t* gradients, const int32_t* hessians,
                uint8_t first, uint8_t last) {
  const Ints i;
  auto gradient = Zero(i);
  auto hessian = Zero(i);
  for (size_t row = 0; row < bins.size(); row += Lanes(i)) {
    const auto bin = PromoteTo(i, LoadU(Bytes(), &bins[row]));
    const auto inside = And(bin > Set(i, first - 1), bin < Set(i, last + 1));
    gradient = gradient + IfThenElseZero(inside, LoadU(i, gradients + row));
    hessian = hessian + IfThenElseZero(inside, LoadU(i, hessians + row));
  }
  return make_sums(GetLane(SumOfLanes(i, gradient)), GetLane(SumOfLanes(i, hessian)));
}

}  // namespace
}  // namespace assay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay {

HWY_EXPORT(range_kernel);
HWY_EXPORT(sum_kernel);

BinRange range_of_bins(std::span<const uint8_t> bins) {
  return HWY_DYNAMIC_DISPATCH(range_kernel)(bins);
}

Sums sum_of_bins(std::span<const uint8_t> bins, const int32_t* gradients, const int32_t* hessians,
                 uint8_t first, uint8_t last) {
  return HWY_DYNAMIC_DISPATCH(sum_kernel)(bins, gradients, hessians, first, last);
}

}  // namespace assay
#endif
