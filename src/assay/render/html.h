#pragma once

#include <string>

#include "assay/finding/report.h"

namespace assay {

// One page that needs no other file and no network.
std::string render_html(const Report& report);

}  // namespace assay
