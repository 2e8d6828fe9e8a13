#pragma once

#include <string>
#include <string_view>

namespace assay {

// About how many Latin letters wide the text is.
size_t width_in_letters(std::string_view text);

// With an ellipsis in the middle if it is wider than that, since long names often differ at the
// end.
std::string shorten_to_width(std::string_view text, size_t letters);

}  // namespace assay
