#pragma once

#include <span>
#include <vector>

#include "assay/scan/facts/least_squares.h"

namespace assay {

// The best fit of the target to a few of the sample's terms, on `rows`, starting from `seeds`. Its
// cost is linear in the terms. Terms that cancel each other, and so say nothing of the target
// alone, are found in pairs anywhere, and in larger sets among neighbours or the widest columns.
LinearFit search_terms(const TermSample& sample, std::span<const size_t> rows,
                       std::span<const size_t> seeds);

}  // namespace assay
