#include "assay/learn/linear_simd.h"

#include <algorithm>
#include <array>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "assay/learn/linear_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace assay::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;

void add_multiple_kernel(const float* from, float factor, const float* values,
                         std::span<float> sums) {
  const Floats f;
  for (size_t i = 0; i < sums.size(); i += Lanes(f)) {
    StoreU(LoadU(f, from + i) + Set(f, factor) * LoadU(f, values + i), f, &sums[i]);
  }
}

// Every 32nd product goes to the same running sum, whatever the width of a vector. The sums move
// to doubles before a float would lose much.
double dot_product_kernel(std::span<const float> one, const float* other) {
  constexpr size_t kSums = 32;
  constexpr size_t kChunk = 1024;
  const Floats f;
  std::array<double, kSums> totals{};
  for (size_t begin = 0; begin < one.size(); begin += kChunk) {
    const size_t end = std::min(begin + kChunk, one.size());
    std::array<float, kSums> sums;
    for (size_t lane = 0; lane < kSums / 2; lane += Lanes(f)) {
      auto low = Zero(f);
      auto high = Zero(f);
      for (size_t i = begin + lane; i < end; i += kSums) {
        low = low + LoadU(f, &one[i]) * LoadU(f, other + i);
        high = high + LoadU(f, &one[i + kSums / 2]) * LoadU(f, other + i + kSums / 2);
      }
      StoreU(low, f, &sums[lane]);
      StoreU(high, f, &sums[lane + kSums / 2]);
    }
    for (size_t lane = 0; lane < kSums; ++lane) totals[lane] += sums[lane];
  }
  return std::accumulate(totals.begin(), totals.end(), 0.0);
}

}  // namespace
}  // namespace assay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay {

HWY_EXPORT(add_multiple_kernel);
HWY_EXPORT(dot_product_kernel);

void add_multiple(const float* from, float factor, const float* values, std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(add_multiple_kernel)(from, factor, values, sums);
}

double dot_product(std::span<const float> one, const float* other) {
  return HWY_DYNAMIC_DISPATCH(dot_product_kernel)(one, other);
}

}  // namespace assay
#endif
