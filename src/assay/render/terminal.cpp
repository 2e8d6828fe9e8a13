#include "assay/render/terminal.h"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

namespace assay {
namespace {

constexpr size_t kTerminalWidth = 80;

// The length in bytes of the control character that starts `text`, or 0: C0, DEL, C1, and the line
// separators and overrides of reading direction.
size_t control_length(std::string_view text) {
  const auto byte = [&](size_t i) {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
  };
  if (byte(0) < 0x20 || byte(0) == 0x7F) return 1;
  if (byte(0) == 0xC2 && byte(1) >= 0x80 && byte(1) <= 0x9F) return 2;
  const bool separator_or_override = byte(1) == 0x80 && byte(2) >= 0xA8 && byte(2) <= 0xAE;
  const bool isolate = byte(1) == 0x81 && byte(2) >= 0xA6 && byte(2) <= 0xA9;
  return byte(0) == 0xE2 && (separator_or_override || isolate) ? 3 : 0;
}

size_t characters_in(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(
      text, [](char c) { return (static_cast<unsigned char>(c) & 0xC0) != 0x80; }));
}

}  // namespace

std::string escape_controls(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const size_t length = control_length(text);
    if (length == 0) escaped += text.front();
    for (const char c : text.substr(0, length)) {
      escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return escaped;
}

void TerminalText::line(std::string_view lead, std::string_view text) {
  text_ += fmt::format("{}{}\n", lead, escape_controls(text));
}

void TerminalText::paragraph(std::string_view lead, std::string_view text) {
  const std::string safe = escape_controls(text);
  text_ += lead;
  size_t used = lead.size();
  for (const auto part : std::views::split(safe, ' ')) {
    const std::string_view word(part.begin(), part.end());
    const size_t width = characters_in(word);
    if (used > lead.size() && used + 1 + width > kTerminalWidth) {
      text_ += '\n';
      text_.append(lead.size(), ' ');
      used = lead.size();
    } else if (used > lead.size()) {
      text_ += ' ';
      ++used;
    }
    text_ += word;
    used += width;
  }
  text_ += '\n';
}

}  // namespace assay
