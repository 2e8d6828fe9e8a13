#pragma once

#include <algorithm>
#include <span>

namespace assay {

// Of ascending values, at least one, interpolating between neighbours as NumPy's default does.
inline double quantile(std::span<const double> sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  const size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + (position - static_cast<double>(below)) * (sorted[above] - sorted[below]);
}

}  // namespace assay
