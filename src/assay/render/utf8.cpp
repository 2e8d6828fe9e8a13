#include "assay/render/utf8.h"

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

// In quarters of a letter. It errs on the wide side, as the reader's font is not known.
size_t quarters_of(const Utf8Character& character) {
  const char32_t code = character.code.value_or('?');
  if (code >= 0x1100 || code == 'W' || code == 'M' || code == 'm' || code == '@') return 8;
  if (code == ' ' || code == ',' || code == '.' || code == 'i' || code == 'l') return 2;
  return code >= 0x80 || code == 'w' || (code >= 'A' && code <= 'Z') ? 5 : 4;
}

size_t quarters_in(std::string_view text) {
  size_t quarters = 0;
  while (!text.empty()) quarters += quarters_of(take_character(text));
  return quarters;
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

size_t width_in_letters(std::string_view text) { return (quarters_in(text) + 3) / 4; }

std::string shorten_to_width(std::string_view text, size_t letters) {
  const size_t total = quarters_in(text);
  if (total <= 4 * letters) return std::string(text);
  const size_t room = letters > 2 ? 4 * (letters - 2) : 0;
  std::string head;
  std::string tail;
  for (size_t start = 0; !text.empty();) {
    const Utf8Character character = take_character(text);
    const size_t end = start + quarters_of(character);
    if (end <= room - room / 3) head += character.bytes;
    if (total - start <= room / 3) tail += character.bytes;
    start = end;
  }
  return head + "…" + tail;
}

}  // namespace assay
