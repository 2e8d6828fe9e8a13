#pragma once

#include <vector>

#include "assay/contract/timelines.h"
#include "assay/scan/context.h"

namespace assay {

// A feature that holds an earlier label of its entity before that label is known.
struct UnripeLabel {
  const Feature* feature = nullptr;
  size_t lag = 0;   // In rows of the entity.
  size_t rows = 0;  // Those in which it equals a label not yet known.
  size_t exceptions = 0;
};

// Only those that neither chance, nor a label that seldom changes, nor a season explains.
std::vector<UnripeLabel> find_unripe_labels(const Scan& scan, const Timelines& timelines,
                                            const Periods& periods, const Horizon& horizon);

}  // namespace assay
