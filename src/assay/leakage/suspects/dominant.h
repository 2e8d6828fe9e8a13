#pragma once

#include <vector>

#include "assay/leakage/suspects/field.h"

namespace assay {

extern const Rule kDominantColumn;

// The one column, or group of stand-ins, whose removal costs a large share of the headroom.
std::vector<Accusation> find_dominant(Field& field);

}  // namespace assay
