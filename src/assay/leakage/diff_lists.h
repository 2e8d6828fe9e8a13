#pragma once

// What differs between two reports, before any of it is judged.

#include <vector>

#include "assay/finding/diff.h"

namespace assay {

// The inputs whose change leaves two scores that mean different things, and then all others.
std::vector<ChangedInput> changed_basis(const Report& before, const Report& after);
std::vector<ChangedInput> changed_inputs(const Report& before, const Report& after);

// Those of `own` that `other` lacks or holds as less severe, each with only those columns.
std::vector<Finding> findings_beyond(const Report& own, const Report& other);

// Whether `report`'s config ignores the finding or vouches for one of its columns.
bool is_silenced_in(const Report& report, const Finding& finding);

// The intervals judge these, so that one does not count for crossing a threshold by a hair.
bool is_measured_leakage(const Finding& finding);

}  // namespace assay
