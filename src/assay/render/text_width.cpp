#include "assay/render/text_width.h"

#include "assay/base/utf8.h"

namespace assay {
namespace {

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
