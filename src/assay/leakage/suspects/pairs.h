#pragma once

#include <vector>

#include "assay/leakage/suspects/field.h"

namespace assay {

extern const Rule kJointLeak;

// Pairs that nearly give the target together, and not apart.
std::vector<Accusation> find_pairs(Field& field);

// Pure pockets of rows in which two columns are equal, or are not.
std::vector<Accusation> find_pair_pockets(Field& field);

}  // namespace assay
