#pragma once

#include <vector>

#include "assay/leakage/suspects/field.h"

namespace assay {

extern const Rule kOrdersTheTarget;

// Columns that keep the target's order and little else of it: its bands, or its rank within an
// entity or a period.
std::vector<Accusation> find_orders(Field& field);

}  // namespace assay
