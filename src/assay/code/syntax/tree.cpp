#include "assay/code/syntax/tree.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"

namespace assay::code {

bool is_compound(const Node& node) {
  using enum Syntax;
  return node.kind == kBlock || node.kind == kIf || node.kind == kFor || node.kind == kWhile ||
         node.kind == kFunction || node.kind == kClass;
}

std::string submodule(std::string_view package, std::string_view name) {
  return fmt::format("{}{}{}", package, package.ends_with('.') ? "" : ".", name);
}

Location location_of(const Node& node) {
  constexpr size_t kLongestLine = 300;
  const ParsedCell& cell = *node.cell;
  const std::string_view line = trim(cell.lines.at(node.line - 1));
  size_t end = std::min(line.size(), kLongestLine);
  while (end > 0 && end < line.size() && (line[end] & 0xc0) == 0x80) --end;
  return {.file = cell.script->path,
          .cell = cell.number,
          .line = node.line,
          .text = std::string(line.substr(0, end)) + (end < line.size() ? "..." : "")};
}

std::string describe_lines(const ParsedCell& cell, size_t first, size_t last) {
  return fmt::format(
      "{}, {}{}", cell.script->path, cell.number == 0 ? "" : fmt::format("cell {}, ", cell.number),
      first == last ? fmt::format("line {}", first) : fmt::format("lines {} to {}", first, last));
}

std::vector<std::string_view> comments_on(const Node& node) {
  const std::vector<Comment>& all = node.cell->comments;
  std::vector<std::string_view> found;
  for (auto at = std::ranges::lower_bound(all, std::min(node.first_line, node.statement_line) - 1,
                                          {}, &Comment::line);
       at != all.end() && at->line <= node.last_line; ++at) {
    const bool is_above = at->line + 1 == node.first_line || at->line + 1 == node.statement_line;
    if (at->line >= node.first_line || (at->alone && is_above)) found.push_back(at->text);
  }
  return found;
}

}  // namespace assay::code
