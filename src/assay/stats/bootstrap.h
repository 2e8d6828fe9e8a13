#pragma once

#include <cstdint>
#include <span>

#include "assay/stats/labels.h"

namespace assay {

struct Interval {
  double low = 0;
  double high = 0;
};

// With fewer units than this, a bootstrap over them says nothing.
constexpr size_t kFewestBootstrapUnits = 5;

// A 95% interval for score(first) - score(second), two scorings of the same rows. Rows with the
// same `units` value are resampled together, and each resample is scored under both. Needs labels
// that vary and kFewestBootstrapUnits units.
Interval difference_interval(std::span<const float> first, std::span<const float> second,
                             const Labels& labels, std::span<const uint32_t> units, uint64_t seed);

}  // namespace assay
