#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/finding/finding.h"

namespace assay {

// The whole catalogue, or the one rule with this code. Throws Error if there is none.
std::vector<const Rule*> list_rules(const std::optional<std::string>& code = {});

}  // namespace assay
