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

// With U+FFFD for whatever is not UTF-8.
std::string as_valid_utf8(std::string_view text);

}  // namespace assay
