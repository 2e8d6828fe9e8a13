#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "assay/stats/labels.h"

namespace assay {

// The weight of a row of each class. Balanced, the classes that occur weigh the same in all, and
// the average row still weighs 1.
inline std::vector<double> class_weights(const Labels& labels, bool balanced) {
  const std::vector<size_t> sizes = labels.class_sizes();
  std::vector<double> weights(sizes.size(), 1);
  if (!balanced) return weights;
  const size_t present = sizes.size() - static_cast<size_t>(std::ranges::count(sizes, 0));
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == 0) continue;
    weights[i] = static_cast<double>(labels.size()) / static_cast<double>(present * sizes[i]);
  }
  return weights;
}

}  // namespace assay
