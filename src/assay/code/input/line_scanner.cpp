#include "assay/code/input/line_scanner.h"

#include <algorithm>
#include <array>

#include "assay/base/text.h"

namespace assay::input {
namespace {

constexpr std::array<std::string_view, 4> kPythonQuotes = {R"(""")", "'''", "\"", "'"};

std::optional<LineScanner::Stop> ipython_syntax_at(std::string_view line, size_t at) {
  if (line[at] == '?') {
    const std::string_view rest = trim(line.substr(at));
    if (rest == "?" || rest == "??") return {{at, true}};
  } else if (line[at] == '=') {
    const size_t value = line.find_first_not_of(" \t", at + 1);
    if (value != std::string_view::npos && (line[value] == '!' || line[value] == '%')) {
      return {{value, false}};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<LineScanner::Stop> LineScanner::scan(std::string_view line) {
  const bool starts_statement = at_statement_start();
  continued_ = false;
  for (size_t at = 0; at < line.size();) {
    if (!quote_.empty()) {
      at = pass_quoted(line, at);
      continue;
    }
    const auto stop = starts_statement && depth_ == 0 ? ipython_syntax_at(line, at) : std::nullopt;
    if (stop) return stop;
    at = pass_code(line, at);
  }
  if (quote_.size() == 1 && !continued_) quote_ = {};
  return std::nullopt;
}

size_t LineScanner::pass_quoted(std::string_view line, size_t at) {
  if (line[at] == '\\') {
    continued_ = at + 1 == line.size();
    return at + 2;
  }
  if (!line.substr(at).starts_with(quote_)) return at + 1;
  at += quote_.size();
  quote_ = {};
  return at;
}

size_t LineScanner::pass_code(std::string_view line, size_t at) {
  const char c = line[at];
  if (c == '#') return line.size();
  if (c == '\\') continued_ = at + 1 == line.size();
  if (c == '(' || c == '[' || c == '{') ++depth_;
  if ((c == ')' || c == ']' || c == '}') && depth_ > 0) --depth_;
  if (c != '"' && c != '\'') return at + 1;
  quote_ = *std::ranges::find_if(
      kPythonQuotes, [&](std::string_view quote) { return line.substr(at).starts_with(quote); });
  return at + quote_.size();
}

}  // namespace assay::input
