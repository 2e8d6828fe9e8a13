#pragma once

#include <span>

#include "assay/leakage/suspects/view.h"

namespace assay {

// Spares the views that say more about an entity's earlier labels than about the present one. They
// are its history, such as a lag or a trailing rate, and are strong wherever labels persist.
void spare_histories(const Dataset& data, const Labels& all_labels, const Sample& sample,
                     std::span<View> views);

}  // namespace assay
