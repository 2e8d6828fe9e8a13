#pragma once

#include <cstddef>

#include "assay/contract/estimator.h"

namespace assay {

struct TreeShape {
  size_t leaves = 31;
  size_t least_leaf_rows = 20;
  size_t depth = kUnlimited;
  size_t least_split_rows = 2;
  size_t columns = kUnlimited;  // Drawn anew for each split.
  double l2 = 0;                // Added to a leaf's hessian.
};

}  // namespace assay
