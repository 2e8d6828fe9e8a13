#pragma once

#include <span>
#include <string>
#include <string_view>

#include "assay/finding/finding.h"

namespace assay {

// In any letter case. Null if there is none.
const Rule* find_rule(std::span<const Rule* const> rules, std::string_view code);

// A hint for a code that was not found.
std::string suggest_rule(std::span<const Rule* const> rules, std::string_view code);

}  // namespace assay
