#include "assay/code/input/glob.h"

#include <algorithm>
#include <cwctype>
#include <string>

namespace assay::input {
namespace {

using ByteSet = std::bitset<256>;

// Empty if the pattern ends first.
std::optional<unsigned char> take_literal(std::string_view& pattern) {
  const size_t length = pattern.starts_with('\\') ? 2 : 1;
  if (pattern.size() < length) return std::nullopt;
  const auto byte = static_cast<unsigned char>(pattern[length - 1]);
  pattern.remove_prefix(length);
  return byte;
}

// Of the "[:digit:]" that starts the pattern, or 0.
size_t named_class_length(std::string_view pattern) {
  if (!pattern.starts_with("[:")) return 0;
  const size_t end = pattern.find(']');
  return end != std::string_view::npos && end > 2 && pattern[end - 1] == ':' ? end + 1 : 0;
}

bool add_named_class(std::string_view name, ByteSet& bytes) {
  const std::wctype_t type = std::wctype(std::string(name).c_str());
  if (type == 0) return false;
  for (std::wint_t byte = 0; byte < 128; ++byte) {
    if (std::iswctype(byte, type) != 0) bytes.set(byte);
  }
  return true;
}

bool take_class_member(std::string_view& pattern, ByteSet& bytes) {
  if (const size_t length = named_class_length(pattern); length > 0) {
    const std::string_view name = pattern.substr(2, length - 4);
    pattern.remove_prefix(length);
    return add_named_class(name, bytes);
  }
  const auto first = take_literal(pattern);
  if (!first) return false;
  bytes.set(*first);
  if (!pattern.starts_with('-') || pattern.starts_with("-]")) return true;
  pattern.remove_prefix(1);
  const auto last = take_literal(pattern);
  if (!last) return false;
  for (size_t byte = *first; byte <= *last; ++byte) bytes.set(byte);
  return true;
}

// What follows an opening bracket. Its first member may be a closing one.
std::optional<ByteSet> take_class(std::string_view& pattern) {
  const bool negated = pattern.starts_with('!') || pattern.starts_with('^');
  if (negated) pattern.remove_prefix(1);
  ByteSet bytes;
  do {
    if (!take_class_member(pattern, bytes)) return std::nullopt;
  } while (!pattern.starts_with(']'));
  pattern.remove_prefix(1);
  return (negated ? ~bytes : bytes).reset('/');
}

// The bytes that may stand where the pattern's next literal, `?` or class does.
std::optional<ByteSet> take_one_byte(std::string_view& pattern) {
  if (const char first = pattern.front(); first == '[' || first == '?') {
    pattern.remove_prefix(1);
    return first == '[' ? take_class(pattern) : ByteSet().set().reset('/');
  }
  const auto byte = take_literal(pattern);
  return byte ? std::optional(ByteSet().set(*byte)) : std::nullopt;
}

}  // namespace

std::optional<Glob> Glob::parse(std::string_view pattern) {
  Glob glob;
  for (std::string_view rest = pattern; !rest.empty();) {
    const size_t stars = std::min(rest.find_first_not_of('*'), rest.size());
    if (stars == 0) {
      const auto bytes = take_one_byte(rest);
      if (!bytes) return std::nullopt;
      glob.steps_.push_back({Takes::kOneByte, *bytes});
      continue;
    }
    const size_t start = pattern.size() - rest.size();
    rest.remove_prefix(stars);
    const bool crosses_folders = stars > 1 && (start == 0 || pattern[start - 1] == '/') &&
                                 (rest.empty() || rest.starts_with('/') || rest.starts_with("\\/"));
    if (crosses_folders && rest.starts_with('/')) {
      rest.remove_prefix(1);
      glob.steps_.push_back({Takes::kAnyFolders, {}});
    } else {
      glob.steps_.push_back({Takes::kAnyBytes, ByteSet().set().set('/', crosses_folders)});
    }
  }
  return glob;
}

bool Glob::matches(std::string_view path) const {
  // Whether the steps so far match the path's first 0, 1, 2... bytes.
  std::vector<char> reached(path.size() + 1);
  reached[0] = 1;
  for (const Step& step : steps_) {
    const auto first = std::ranges::find(reached, 1);
    if (first == reached.end()) return false;
    const auto from = static_cast<size_t>(first - reached.begin());
    const auto extends = [&](size_t length) {
      return reached[length] != 0 && step.bytes[static_cast<unsigned char>(path[length])];
    };
    if (step.takes == Takes::kOneByte) {
      for (size_t end = path.size(); end > from; --end) reached[end] = extends(end - 1) ? 1 : 0;
      reached[from] = 0;
      continue;
    }
    for (size_t at = from; at < path.size(); ++at) {
      if (step.takes == Takes::kAnyFolders ? path[at] == '/' : extends(at)) reached[at + 1] = 1;
    }
  }
  return reached.back() != 0;
}

}  // namespace assay::input
