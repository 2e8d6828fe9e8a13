#pragma once

#include <cstdint>
#include <span>

namespace assay {

struct Interval {
  double low = 0;
  double high = 0;
};

// With fewer units than this, a bootstrap over them says nothing.
constexpr size_t kFewestBootstrapUnits = 5;

// A 95% interval for AUC(first) - AUC(second), two scorings of the same rows. Rows with the same
// `units` value are resampled together, and each resample is scored under both. Needs both classes
// and kFewestBootstrapUnits units.
Interval auc_difference_interval(std::span<const float> first, std::span<const float> second,
                                 std::span<const uint8_t> labels, std::span<const uint32_t> units,
                                 uint64_t seed);

}  // namespace assay
