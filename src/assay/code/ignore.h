#pragma once

#include <optional>
#include <string>

#include "assay/code/syntax/tree.h"

namespace assay::code {

// If `# assay: ignore[CODE] reason` is on the node's lines or just above, the reason.
std::optional<std::string> reason_to_ignore(const Node& site, const Rule& rule);

}  // namespace assay::code
