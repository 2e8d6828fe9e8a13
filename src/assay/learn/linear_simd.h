#pragma once

// Spans hold whole words of rows.

#include <span>

namespace assay {

// sums[i] = from[i] + factor * values[i]. `from` may be the sums themselves.
void add_multiple(const float* from, float factor, const float* values, std::span<float> sums);

// Added up in the same order on every instruction set.
double dot_product(std::span<const float> one, const float* other);

}  // namespace assay
