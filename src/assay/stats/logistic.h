#pragma once

// The C library's exp and log differ in their last bit from CPU to CPU. These do not.

#include <algorithm>
#include <cmath>
#include <numbers>

namespace assay {

inline double logistic(double log_odds) {
  const double x = -std::clamp(log_odds, -60.0, 60.0);
  const double halvings = std::round(x * std::numbers::log2e);
  const double rest = x - halvings * std::numbers::ln2;
  double series = 1;
  for (int term = 10; term > 0; --term) series = 1 + series * rest / term;
  return 1 / (1 + std::ldexp(series, static_cast<int>(halvings)));
}

// Of a finite number above zero, to nine digits.
inline double portable_log(double x) {
  int exponent = 0;
  const double mantissa = std::frexp(x, &exponent) * std::numbers::sqrt2;
  const double z = (mantissa - 1) / (mantissa + 1);
  const double zz = z * z;
  const double series = 1 + zz * (1.0 / 3 + zz * (0.2 + zz * (1.0 / 7 + zz * (1.0 / 9))));
  return 2 * z * series + (exponent - 0.5) * std::numbers::ln2;
}

}  // namespace assay
