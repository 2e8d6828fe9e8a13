#include "assay/stats/clustering.h"

#include <vector>

namespace assay {

Clustering measure_clustering(std::span<const uint32_t> group_of, size_t groups,
                              const Labels& labels) {
  std::vector<double> sizes(groups);
  for (const uint32_t group : group_of) ++sizes[group];
  Clustering found;
  double rows = 0;
  for (const double size : sizes) {
    if (size < 2) continue;
    rows += size;
    found.repeats += size - 1;
  }
  if (rows == 0) return found;

  double within = 0;
  double overall = 0;
  for (size_t output = 0; output < labels.outputs; ++output) {
    const bool several = labels.metric == Metric::kMacroAuc;
    std::vector<double> sums(groups);
    double sum = 0;
    double squares = 0;
    for (size_t row = 0; row < labels.size(); ++row) {
      if (sizes[group_of[row]] < 2) continue;
      const double value =
          several ? static_cast<double>(labels.classes[row] == output) : labels.value(row);
      sums[group_of[row]] += value;
      sum += value;
      squares += value * value;
    }
    overall += squares - sum * sum / rows;
    within += squares;
    for (size_t group = 0; group < groups; ++group) {
      if (sizes[group] >= 2) within -= sums[group] * sums[group] / sizes[group];
    }
  }
  if (overall > 0) found.correlation = 1 - (within / found.repeats) / (overall / (rows - 1));
  return found;
}

}  // namespace assay
