#pragma once

#include <span>

namespace assay {

// Returns the mean that it took off.
double subtract_mean(std::span<double> values);

}  // namespace assay
