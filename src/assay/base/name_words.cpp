#include "assay/base/name_words.h"

#include <algorithm>
#include <ranges>

#include "assay/base/text.h"

namespace assay {
namespace {

enum class Letter { kOther, kLower, kUpper, kDigit };

Letter letter_at(std::string_view name, size_t i) {
  const int c = i < name.size() ? static_cast<unsigned char>(name[i]) : 0;
  if ((c >= 'a' && c <= 'z') || c >= 0x80) return Letter::kLower;
  if (c >= 'A' && c <= 'Z') return Letter::kUpper;
  return c >= '0' && c <= '9' ? Letter::kDigit : Letter::kOther;
}

bool word_ends_before(std::string_view name, size_t i) {
  const Letter before = letter_at(name, i - 1);
  const Letter here = letter_at(name, i);
  if (before == Letter::kUpper && here == Letter::kUpper) {
    return letter_at(name, i + 1) == Letter::kLower;  // SSNNumber
  }
  return before != here && (before != Letter::kUpper || here != Letter::kLower);
}

template <class Matches>
bool any_phrase(std::string_view phrases, Matches matches) {
  return std::ranges::any_of(std::views::split(phrases, ','), [&](const auto& phrase) {
    return matches(' ' + std::string(phrase.begin(), phrase.end()) + ' ');
  });
}

}  // namespace

NameWords::NameWords(std::string_view name) {
  for (size_t start = 0, end = 1; end <= name.size(); ++end) {
    if (!word_ends_before(name, end)) continue;
    if (letter_at(name, start) != Letter::kOther) {
      words_.push_back(lower_ascii(name.substr(start, end - start)));
      spaced_ += words_.back() + ' ';
    }
    start = end;
  }
}

bool NameWords::has(std::string_view phrases) const {
  return any_phrase(phrases, [&](const std::string& phrase) {
    return spaced_.find(phrase) != std::string::npos;
  });
}

bool NameWords::ends_with(std::string_view phrases) const {
  return any_phrase(phrases, [&](const std::string& phrase) { return spaced_.ends_with(phrase); });
}

}  // namespace assay
