#include "assay/base/utf8.h"

#include <utility>

namespace assay {
namespace {

size_t sequence_length(unsigned char lead) {
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  if (lead < 0xE0) return 2;
  return lead < 0xF0 ? 3 : 4;
}

// The narrower ranges keep out overlong forms, surrogates and what lies past U+10FFFF.
std::pair<int, int> second_byte_range(unsigned char lead) {
  if (lead == 0xE0) return {0xA0, 0xBF};
  if (lead == 0xED) return {0x80, 0x9F};
  if (lead == 0xF0) return {0x90, 0xBF};
  return {0x80, lead == 0xF4 ? 0x8F : 0xBF};
}

}  // namespace

Utf8Character take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const size_t length = sequence_length(lead);
  char32_t code = length == 1 ? lead : lead & (0x7FU >> length);
  size_t taken = 1;
  for (; taken < length && taken < text.size(); ++taken) {
    const auto byte = static_cast<unsigned char>(text[taken]);
    const auto [low, high] = taken == 1 ? second_byte_range(lead) : std::pair(0x80, 0xBF);
    if (byte < low || byte > high) break;
    code = code << 6U | (byte & 0x3FU);
  }
  const std::string_view bytes = text.substr(0, taken);
  text.remove_prefix(taken);
  return {bytes, taken == length ? std::optional(code) : std::nullopt};
}

std::string as_valid_utf8(std::string_view text) {
  std::string valid;
  valid.reserve(text.size());
  while (!text.empty()) {
    const auto [bytes, code] = take_character(text);
    valid += code ? bytes : "\uFFFD";
  }
  return valid;
}

}  // namespace assay
