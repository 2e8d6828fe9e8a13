#pragma once

#include <string>

#include "assay/finding/explanation.h"

namespace assay {

std::string render_text(const Explanation& explanation);
std::string render_markdown(const Explanation& explanation);
std::string render_json(const Explanation& explanation);

}  // namespace assay
