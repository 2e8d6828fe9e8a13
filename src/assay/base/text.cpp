#include "assay/base/text.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/core.h>

namespace assay {
namespace {

constexpr size_t kLongestQuote = 80;

std::string without_separators(std::string_view name) {
  std::string plain = lower_ascii(name.substr(0, 4 * kLongestQuote));
  std::erase_if(plain, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
  // Spaces that come with text pasted from a page: no-break, zero-width, and a byte-order mark.
  for (const std::string_view space : {"\u00A0", "\u200B", "\uFEFF"}) {
    for (size_t at = plain.find(space); at != std::string::npos; at = plain.find(space, at)) {
      plain.erase(at, space.size());
    }
  }
  return plain;
}

// Insertions, deletions, substitutions and swaps of neighbours.
size_t typing_errors(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> current(b.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    current[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      current[j] = std::min(
          {previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = std::min(current[j], older[j - 2] + 1);
      }
    }
    older.swap(previous);
    previous.swap(current);
  }
  return previous[b.size()];
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lower_ascii(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string quote(std::string_view text) {
  if (text.size() <= kLongestQuote) return fmt::format("'{}'", text);
  size_t cut = kLongestQuote;
  // Not inside a UTF-8 sequence.
  while (cut > 0 && (static_cast<unsigned char>(text[cut]) & 0xC0) == 0x80) --cut;
  return fmt::format("'{}...'", text.substr(0, cut));
}

std::string quote_all(std::span<const std::string> texts, size_t most) {
  const size_t shown = std::min(texts.size(), most);
  std::string list;
  for (size_t i = 0; i < shown; ++i) {
    if (i > 0) list += i + 1 == texts.size() ? " and " : ", ";
    list += quote(texts[i]);
  }
  if (shown < texts.size()) list += fmt::format(" and {} more", with_commas(texts.size() - shown));
  return list;
}

// YAML knows all of fmt's escapes.
std::string yaml_string(std::string_view text) { return fmt::format("{:?}", text); }

std::string with_commas(size_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string count_of(size_t number, std::string_view noun, std::string_view plural) {
  if (number == 1) return fmt::format("1 {}", noun);
  if (plural.empty()) return fmt::format("{} {}s", with_commas(number), noun);
  return fmt::format("{} {}", with_commas(number), plural);
}

std::optional<std::string> nearest_name(std::string_view name,
                                        std::span<const std::string> candidates) {
  const std::string plain = without_separators(name);
  size_t fewest = std::min<size_t>((plain.size() + 2) / 5, 3) + 1;
  std::optional<std::string> nearest;
  for (const std::string& candidate : candidates) {
    const size_t errors = typing_errors(plain, without_separators(candidate));
    if (errors < fewest) {
      fewest = errors;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace assay
