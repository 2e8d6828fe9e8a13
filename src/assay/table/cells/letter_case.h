#pragma once

#include <string>
#include <string_view>

namespace assay {

// Valid UTF-8 in lower case, in any script, whatever the user's locale.
std::string fold_case(std::string_view text);

}  // namespace assay
