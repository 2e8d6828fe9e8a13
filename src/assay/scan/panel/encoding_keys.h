#pragma once

#include <span>
#include <vector>

#include "assay/scan/panel/series.h"

namespace assay {

// For each of `columns`, the places in `keys` of the few by which it could be a target encoding:
// in a sample, rows that share a key and a label share its value. The coarsest come first. A
// column is its own key if its values could be the mean labels of the rows that hold them.
std::vector<std::vector<size_t>> screen_encoding_keys(std::span<const Series> keys,
                                                      std::span<const size_t> columns,
                                                      std::span<const Series> labels,
                                                      bool numeric_target,
                                                      std::span<const Row> sample);

}  // namespace assay
