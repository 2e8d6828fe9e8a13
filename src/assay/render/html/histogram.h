#pragma once

#include <span>

#include "assay/render/html/axis.h"
#include "assay/render/html/figure.h"

namespace assay::html {

// The values' counts along the axis, and one value singled out by a labelled line.
Markup histogram(const Figure& figure, std::span<const double> values, const Tick& marker,
                 const Axis& axis);

}  // namespace assay::html
