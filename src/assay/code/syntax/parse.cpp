#include "assay/code/syntax/parse.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/code/syntax/lower.h"

namespace assay::code {
namespace {

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return lines;
}

std::string describe_fault(const TopLevelStatement& statement) {
  if (statement.fault == TopLevelStatement::Fault::kTooDeep) {
    return fmt::format("Line {} begins a statement that is nested more than {} deep.",
                       statement.tree.first_line, kDeepestSyntax);
  }
  return fmt::format("It is not valid Python, from line {}.", statement.fault_line);
}

bool is_faulty(const TopLevelStatement& statement) {
  return statement.fault != TopLevelStatement::Fault::kNone;
}

void add_statements(const ConcreteText& text, const ParsedCell& cell, Program& program) {
  Lowering lowering(program, cell);
  for (auto at = text.statements.begin(); at != text.statements.end();) {
    if (!is_faulty(*at)) {
      program.statements.push_back(lowering.lower(&at++->tree));
      continue;
    }
    const auto end = std::find_if_not(at, text.statements.end(), is_faulty);
    program.not_checked.push_back(
        {describe_lines(cell, at->tree.first_line, (end - 1)->tree.last_line),
         describe_fault(*at)});
    program.complete = false;
    at = end;
  }
}

void add_cell(const CodeCell& source, Program& program) {
  ParsedCell& cell = program.cells.emplace_back(ParsedCell{
      .script = program.script, .number = source.number, .lines = lines_of(source.text)});
  const std::string name =
      program.script->path + (cell.number == 0 ? "" : fmt::format(", cell {}", cell.number));
  const std::optional<ConcreteText> text = read_syntax(source.text);
  if (!text) {
    program.not_checked.push_back({name, "It is not Python, or has more than about 50,000 lines."});
    program.complete = false;
    return;
  }
  // Jupyter runs none of a cell that does not compile, so the notebook does without it too.
  const auto fault = std::ranges::find_if(text->statements, is_faulty);
  if (cell.number != 0 && fault != text->statements.end()) {
    program.not_checked.push_back({name, describe_fault(*fault)});
    program.complete &= fault->fault == TopLevelStatement::Fault::kSyntax;
    return;
  }
  for (const SourceComment& comment : text->comments) {
    const bool alone = trim(cell.lines.at(comment.line - 1)).data() == comment.text.data();
    cell.comments.push_back({comment.line, alone, comment.text});
  }
  add_statements(*text, cell, program);
}

}  // namespace

std::unique_ptr<Program> parse(const Script& script) {
  auto program = std::make_unique<Program>();
  program->script = &script;
  for (const CodeCell& cell : script.cells) add_cell(cell, *program);
  return program;
}

}  // namespace assay::code
