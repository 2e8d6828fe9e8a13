#pragma once

#include <cstdint>
#include <span>

#include "assay/stats/labels.h"

namespace assay {

struct Clustering {
  double repeats = 0;  // The rows beyond each group's first.
  // Intraclass: 1 less how far two rows of one group differ, relative to any two rows of the groups
  // that have several.
  double correlation = 0;
};

Clustering measure_clustering(std::span<const uint32_t> group_of, size_t groups,
                              const Labels& labels);

}  // namespace assay
