#pragma once

#include <optional>

#include "assay/contract/dataset.h"

namespace assay {

// Rows that are the same in every feature and in the label, as groups, if there are enough of them
// to move a score and the features are too fine for chance to have made them. Oversampling does.
std::optional<Entities> find_copies(const Dataset& data);

}  // namespace assay
