#include "assay/learn/logistic_loss_simd.h"

#include <algorithm>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "assay/learn/logistic_loss_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace assay::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Ints = hn::Rebind<int32_t, Floats>;

// Highway's own Exp fuses multiplies and adds on some targets only. This one gives the same bits
// on all, with a relative error below 4e-6.
HWY_INLINE hn::Vec<Floats> portable_exp(hn::Vec<Floats> x) {
  const Floats f;
  const Ints i;
  const auto power =
      Min(Max(x, Set(f, -40.0F)), Set(f, 40.0F)) * Set(f, std::numbers::log2e_v<float>);
  const auto rounder = Set(f, 12582912.0F);  // 1.5 * 2^23 leaves no bits for a fraction.
  const auto whole = (power + rounder) - rounder;
  const auto rest = power - whole;
  auto series = Set(f, 1.333355815e-3F);
  series = series * rest + Set(f, 9.618129108e-3F);
  series = series * rest + Set(f, 5.550410866e-2F);
  series = series * rest + Set(f, 2.402265070e-1F);
  series = series * rest + Set(f, std::numbers::ln2_v<float>);
  series = series * rest + Set(f, 1.0F);
  return series * BitCast(f, hn::ShiftLeft<23>(ConvertTo(i, whole) + Set(i, 127)));
}

// The gradient of a positive row is below zero.
HWY_INLINE hn::Vec<Floats> weight_by(hn::Vec<Floats> gradient, SignWeights weights) {
  const Floats f;
  return IfThenElse(gradient < Zero(f), Set(f, weights.positive), Set(f, weights.negative));
}

LossTotals gradients_kernel(std::span<const float> margins, std::span<const int8_t> signs,
                            std::span<float> gradients, SignWeights weights) {
  constexpr size_t kRowsThatFitAnInt = 1024;
  const Floats f;
  const Ints i;
  const hn::Rebind<int8_t, Floats> bytes;
  const auto one = Set(f, 1.0F);
  const auto units = Set(f, LossTotals::kUnits);
  // Truncation takes less than a unit from each row.
  const auto rows = static_cast<int64_t>(margins.size());
  LossTotals totals{rows, rows};
  auto largest = Zero(f);
  for (size_t begin = 0; begin < margins.size(); begin += kRowsThatFitAnInt) {
    const size_t end = std::min(begin + kRowsThatFitAnInt, margins.size());
    auto gradient_sum = Zero(i);
    auto hessian_sum = Zero(i);
    for (size_t row = begin; row < end; row += Lanes(f)) {
      const auto sign = ConvertTo(f, PromoteTo(i, LoadU(bytes, &signs[row])));
      const auto gradient = Neg(sign) / (one + portable_exp(sign * LoadU(f, &margins[row])));
      const auto error = Abs(gradient) * weight_by(gradient, weights);
      const auto hessian = error * (one - Abs(gradient));
      StoreU(gradient, f, &gradients[row]);
      gradient_sum = gradient_sum + ConvertTo(i, error * units);
      hessian_sum = hessian_sum + ConvertTo(i, hessian * units);
      largest = Max(largest, hessian);
    }
    totals.gradient += GetLane(SumOfLanes(i, gradient_sum));
    totals.hessian += GetLane(SumOfLanes(i, hessian_sum));
  }
  totals.largest_hessian = GetLane(MaxOfLanes(f, largest));
  return totals;
}

void quantise_kernel(std::span<const float> gradients, const SumScale& scale, std::span<Sums> sums,
                     SignWeights weights) {
  const Floats f;
  const Ints i;
  const auto one = Set(f, 1.0F);
  const auto half = Set(f, 0.5F);
  const auto gradient_scale = Set(f, scale.gradient);
  const auto step_scale = Set(f, scale.hessian / static_cast<float>(1 << scale.count_bits));
  const int count_bits = scale.count_bits;
  auto* halves = reinterpret_cast<int32_t*>(sums.data());
  for (size_t row = 0; row < gradients.size(); row += Lanes(f)) {
    const auto plain = LoadU(f, &gradients[row]);
    const auto gradient = plain * weight_by(plain, weights);
    const auto error = Abs(gradient);
    const auto whole = ConvertTo(i, gradient * gradient_scale + CopySign(half, gradient));
    // At least one step, or a leaf's value could be divided by next to nothing.
    const auto steps = ConvertTo(i, Max(error * (one - Abs(plain)) * step_scale + half, one));
    StoreInterleaved2(ShiftLeftSame(steps, count_bits) + Set(i, 1), whole, i, halves + 2 * row);
  }
}

void softmax_kernel(std::span<const float> margins, size_t rows, std::span<float> shares) {
  const Floats f;
  for (size_t row = 0; row < rows; row += Lanes(f)) {
    auto top = LoadU(f, &margins[row]);
    for (size_t at = row; at < margins.size(); at += rows) top = Max(top, LoadU(f, &margins[at]));
    auto total = Zero(f);
    for (size_t at = row; at < margins.size(); at += rows) {
      const auto odds = portable_exp(LoadU(f, &margins[at]) - top);
      StoreU(odds, f, &shares[at]);
      total = total + odds;
    }
    for (size_t at = row; at < margins.size(); at += rows) {
      StoreU(LoadU(f, &shares[at]) / total, f, &shares[at]);
    }
  }
}

}  // namespace
}  // namespace assay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay {

HWY_EXPORT(gradients_kernel);
HWY_EXPORT(quantise_kernel);
HWY_EXPORT(softmax_kernel);

LossTotals compute_gradients(std::span<const float> margins, std::span<const int8_t> signs,
                             std::span<float> gradients, SignWeights weights) {
  return HWY_DYNAMIC_DISPATCH(gradients_kernel)(margins, signs, gradients, weights);
}

void quantise_gradients(std::span<const float> gradients, const SumScale& scale,
                        std::span<Sums> sums, SignWeights weights) {
  HWY_DYNAMIC_DISPATCH(quantise_kernel)(gradients, scale, sums, weights);
}

void write_softmax(std::span<const float> margins, size_t rows, std::span<float> shares) {
  HWY_DYNAMIC_DISPATCH(softmax_kernel)(margins, rows, shares);
}

}  // namespace assay
#endif
