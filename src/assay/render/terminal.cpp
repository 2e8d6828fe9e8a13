#include "assay/render/terminal.h"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "assay/base/utf8.h"

namespace assay {
namespace {

constexpr size_t kTerminalWidth = 80;

// C0, DEL, C1, the line separators, and the marks and overrides of reading direction.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || code == 0x061C || code == 0x200E ||
         code == 0x200F || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

size_t characters_in(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(
      text, [](char c) { return (static_cast<unsigned char>(c) & 0xC0) != 0x80; }));
}

}  // namespace

std::string escape_controls(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const auto [bytes, code] = take_character(text);
    if (code && !is_control(*code)) {
      escaped += bytes;
      continue;
    }
    for (const char c : bytes) escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return escaped;
}

std::string escape_as_saved(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const auto [bytes, code] = take_character(text);
    escaped += code.value_or(0xFFFD) == 0xFFFD ? "\\ufffd" : escape_controls(bytes);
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
