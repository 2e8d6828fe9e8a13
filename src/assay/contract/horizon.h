#pragma once

#include "assay/contract/config.h"
#include "assay/contract/dataset.h"

namespace assay {

// Whether a horizon is given as a column, and not as periods or a duration.
bool names_a_column(const Table& table, const Declared& horizon);

// Whether the distinct times are steps that a person would count. Those of a log of events are not,
// and a horizon in periods is refused for them.
bool has_countable_periods(const Dataset& data, const Periods& periods);

// Sets `data.horizon`, once the other roles are bound. A label whose time is not known, or whose
// row has no time, is known at infinity. Throws Error.
void bind_horizon(Dataset& data, const Declared& horizon);

}  // namespace assay
