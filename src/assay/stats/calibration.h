#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace assay {

// For each row, the rate of positives among rows that are scored about alike: isotonic regression.
// Boosted trees' own probabilities are too sure, most of all on few rows.
std::vector<double> calibrated_rates(std::span<const float> scores,
                                     std::span<const uint8_t> labels);

}  // namespace assay
