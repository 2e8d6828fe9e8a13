#pragma once

#include <vector>

#include "assay/leakage/suspects/field.h"

namespace assay {

extern const Rule kSegmentLeak;

// Columns that nearly give the target in some periods or in one segment, and not elsewhere.
std::vector<Accusation> find_segments(Field& field);

}  // namespace assay
