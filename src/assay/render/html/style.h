#pragma once

#include "assay/render/html/markup.h"

namespace assay::html {

Markup style_sheet();

}  // namespace assay::html
