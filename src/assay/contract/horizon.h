#pragma once

#include "assay/contract/config.h"
#include "assay/contract/dataset.h"

namespace assay {

// Whether a horizon is given as a column, and not as periods or a duration.
bool names_a_column(const Table& table, const Declared& horizon);

// Sets `data.horizon`, once the other roles are bound. Throws Error.
void bind_horizon(Dataset& data, const Declared& horizon);

}  // namespace assay
