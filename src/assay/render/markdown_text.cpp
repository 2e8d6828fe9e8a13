#include "assay/render/markdown_text.h"

#include <algorithm>
#include <ranges>

#include "assay/base/text.h"
#include "assay/render/terminal.h"

namespace assay {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";

bool could_name_a_commit(std::string_view word) {
  constexpr size_t kShortestHash = 7;
  size_t run = 0;
  for (const char c : word) {
    run = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f') ? run + 1 : 0;
    if (run == kShortestHash) return true;
  }
  return false;
}

// GitHub finds mentions, references, emoji, math and bare addresses after it has removed the
// backslashes. Only a code span hides a word from that.
bool needs_a_code_span(std::string_view word) {
  const std::string lower = lower_ascii(word);
  const size_t colon = lower.find(':');
  return lower.find_first_of("@#$") != std::string::npos ||
         (colon != std::string::npos && colon + 1 < lower.size()) ||
         lower.find("www.") != std::string::npos || lower.find("gh-") != std::string::npos ||
         could_name_a_commit(lower);
}

// A bar would end a table's cell and a backtick the span, so both go between spans.
std::string in_code_spans(std::string_view word) {
  std::string spans;
  while (!word.empty()) {
    const size_t end = std::min(word.find_first_of("|`"), word.size());
    if (end > 0) spans.append("`").append(word.substr(0, end)).append("`");
    if (end < word.size()) spans += word[end] == '|' ? "\\|" : "&#96;";
    word.remove_prefix(std::min(end + 1, word.size()));
  }
  return spans;
}

std::string with_backslashes(std::string_view word) {
  constexpr std::string_view kMarkup = "\\*_[]<>|~&";
  std::string escaped;
  for (const char c : word) {
    if (kMarkup.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '`' ? std::string_view("&#96;") : std::string_view(&c, 1);
  }
  return escaped;
}

// "- ", "+ " or "1. " would begin a list at the start of a line.
void disarm_list_marker(std::string& text) {
  const size_t at = text.find_first_not_of(kDecimalDigits);
  if (at == std::string::npos) return;
  const std::string_view markers = at == 0 ? "-+=" : ".)";
  const bool ends_the_word = at + 1 == text.size() || text[at + 1] == ' ';
  if (markers.find(text[at]) != std::string_view::npos && (at == 0 || ends_the_word)) {
    text.insert(at, 1, '\\');
  }
}

}  // namespace

std::string as_markdown_text(std::string_view text) {
  const std::string visible = escape_as_saved(text);
  std::string markdown;
  for (const auto part : std::views::split(visible, ' ')) {
    const std::string_view word(part.begin(), part.end());
    if (!markdown.empty()) markdown += ' ';
    markdown += needs_a_code_span(word) ? in_code_spans(word) : with_backslashes(word);
  }
  disarm_list_marker(markdown);
  return markdown;
}

std::string as_markdown_code(std::string_view code) {
  const std::string visible = escape_as_saved(code);
  std::string fence = "`";
  while (visible.find(fence) != std::string::npos) fence += '`';
  const char* padding = fence.size() > 1 || visible.empty() ? " " : "";
  return fence + padding + visible + padding + fence;
}

}  // namespace assay
