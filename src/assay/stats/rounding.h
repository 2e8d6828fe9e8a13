#pragma once

#include <cmath>

namespace assay {

// To the nearest 1 / `units`. Adding zero turns -0 into 0.
inline double round_to(double value, double units) {
  return std::round(value * units) / units + 0.0;
}

}  // namespace assay
