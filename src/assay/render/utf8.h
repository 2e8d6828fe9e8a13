#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace assay {

struct Utf8Character {
  std::string_view bytes;
  std::optional<char32_t> code;  // Empty if the bytes are not UTF-8.
};

// Removes the first character of a text that is not empty. Of a broken one it takes the longest
// start that was valid, as the JSON writer does.
Utf8Character take_character(std::string_view& text);

// About how many Latin letters wide the text is.
size_t width_in_letters(std::string_view text);

// With an ellipsis in the middle if it is wider than that, since long names often differ at the
// end.
std::string shorten_to_width(std::string_view text, size_t letters);

}  // namespace assay
