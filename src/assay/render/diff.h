#pragma once

#include <string>

#include "assay/finding/diff.h"

namespace assay {

std::string render_text(const Diff& diff);
std::string render_markdown(const Diff& diff);
std::string render_json(const Diff& diff);

}  // namespace assay
