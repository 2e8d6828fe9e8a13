#pragma once

#include <cstdint>
#include <span>

namespace assay {

// Ascending vectorised sorts, several times faster than std::sort. No value may be NaN.
void sort_values(std::span<double> values);
void sort_values(std::span<uint64_t> values);

}  // namespace assay
