#pragma once

#include <algorithm>
#include <limits>
#include <string_view>

namespace assay {

constexpr double kMissingValue = std::numeric_limits<double>::quiet_NaN();

constexpr bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_ascii_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_ascii_letter(char c) { return is_ascii_upper(c) || is_ascii_lower(c); }

// Whether `text` is `lower` in any letter case.
constexpr bool spells(std::string_view text, std::string_view lower) {
  return std::ranges::equal(
      text, lower, [](char a, char b) { return (is_ascii_upper(a) ? a - 'A' + 'a' : a) == b; });
}

// Removes `prefix` if `text` starts with it.
constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

template <class Predicate>
constexpr std::string_view take_while(std::string_view& text, Predicate accepts) {
  size_t size = 0;
  while (size < text.size() && accepts(text[size])) ++size;
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

// Without the spaces round it, no-break spaces included.
std::string_view strip_spaces(std::string_view cell);

inline std::string_view trim_cell(std::string_view cell) {
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  if (cell.empty() || (is_visible(cell.front()) && is_visible(cell.back()))) return cell;
  return strip_spaces(cell);
}

// Whether the cell means "no value" in a column of numbers, dates or booleans.
bool is_missing_mark(std::string_view cell);

// Whether it means that in a column of text too, where 'None' and '-' are labels.
bool is_missing_mark_in_text(std::string_view cell);

}  // namespace assay
