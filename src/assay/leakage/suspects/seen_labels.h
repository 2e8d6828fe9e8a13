#pragma once

#include <vector>

#include "assay/leakage/suspects/field.h"

namespace assay {

extern const Rule kEncodingSawLabels;

// Columns with one value for each group of rows, which follow the groups' labels more closely than
// anything could that had not seen them.
std::vector<Accusation> find_seen_labels(Field& field);

}  // namespace assay
