#include "assay/stats/centring.h"

namespace assay {

double subtract_mean(std::span<double> values) {
  if (values.empty()) return 0;
  // From the first value, so that a constant column becomes exactly zero.
  const double origin = values.front();
  double sum = 0;
  for (const double value : values) sum += value - origin;
  const double offset = sum / static_cast<double>(values.size());
  for (double& value : values) value = value - origin - offset;
  return origin + offset;
}

}  // namespace assay
