#pragma once

#include <string_view>

#include "assay/base/simd.h"

namespace assay {

std::string_view version();

}  // namespace assay
