#include "assay/code/input/ipython.h"

#include <optional>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/code/input/line_scanner.h"
#include "assay/code/input/magics.h"
#include "assay/code/input/text_file.h"

namespace assay::input {
namespace {

// Stands for what a magic or a command returns: a value of which nothing is known.
constexpr std::string_view kValueOfAMagic = "get_ipython()";

std::string_view indent_of(std::string_view line) {
  return line.substr(0, line.find_first_not_of(" \t\f"));
}

// How exported notebooks, Jupytext and editors divide a .py file into cells.
bool is_cell_marker(std::string_view line) {
  return line.starts_with("# %%") || line.starts_with("#%%") || line.starts_with("# In[");
}

std::string_view without_prompt(std::string_view line) {
  if (line == ">>>" || line == "...") return {};
  return line.starts_with(">>> ") || line.starts_with("... ") ? line.substr(4) : line;
}

class CellRewriter {
 public:
  CellRewriter(const std::string& path, size_t cell)
      : here_{.file = path, .cell = cell}, at_cell_start_(cell > 0) {}

  void add_line(std::string_view line) {
    ++here_.line;
    if (in_command_) {
      in_command_ = line.ends_with('\\');
      return;
    }
    if (here_.cell == 0 && scanner_.at_statement_start() && is_cell_marker(line)) {
      at_cell_start_ = true;
      in_other_language_ = false;
    }
    if (in_other_language_) return;
    const std::string_view statement = line.substr(indent_of(line).size());
    if (!scanner_.at_statement_start()) {
      line = without_margin(line);
      scanner_.scan(line);
      python += line;
    } else if (statement.empty() || statement.starts_with('#')) {
      python += without_margin(line);
    } else if (at_cell_start_ && statement.starts_with("%%")) {
      add_cell_magic(split_magic(statement));
    } else {
      add_statement_line(line);
    }
  }

  std::string python;
  std::vector<NotChecked> not_checked;

 private:
  std::string_view without_margin(std::string_view line) const {
    if (margin_ && line.starts_with(*margin_)) line.remove_prefix(margin_->size());
    return has_prompts_ ? without_prompt(line) : line;
  }

  void add_cell_magic(const MagicCall& magic) {
    if (const auto setup = python_run_by(magic)) {
      if (!setup->empty()) add_statement(*setup);
      return;
    }
    if (magic.name.ends_with('?')) return;
    in_other_language_ = true;
    if (holds_no_python(magic)) return;
    not_checked.push_back({place_of(here_), fmt::format("The cell under {} was not read.",
                                                        quote(fmt::format("%%{}", magic.name)))});
  }

  void add_statement_line(std::string_view line) {
    at_cell_start_ = false;
    if (!margin_) {
      margin_ = line.substr(0, line.find_first_not_of(" \t"));
      has_prompts_ = line.substr(margin_->size()).starts_with(">>>");
    }
    line = without_margin(line);
    const std::string_view indent = indent_of(line);
    python += indent;
    if (indent.size() < line.size()) add_statement(line.substr(indent.size()));
  }

  // What is left once magics such as %time are peeled off. Empty if that is not Python.
  std::string_view python_in(std::string_view statement) {
    const bool continues = statement.ends_with('\\');
    while (!statement.empty() && !statement.starts_with('!') && !statement.starts_with('?')) {
      const std::optional<MagicCall> magic =
          statement.starts_with('%') ? split_magic(statement) : split_automagic(statement);
      if (!magic) return statement;
      if (magic->name == "run") {
        not_checked.push_back(
            {place_of(here_),
             fmt::format("What %run {} defines was not followed.", quote(magic->arguments))});
      }
      statement = python_run_by(*magic).value_or("");
    }
    in_command_ = continues;
    return {};
  }

  void add_statement(std::string_view statement) {
    std::string_view stand_in = "pass";
    for (statement = python_in(statement); !statement.empty(); statement = python_in(statement)) {
      const std::optional<LineScanner::Stop> stop = scanner_.scan(statement);
      if (stop && stop->is_help) break;
      python += statement.substr(0, stop ? stop->column : statement.size());
      if (!stop) return;
      statement.remove_prefix(stop->column);
      stand_in = kValueOfAMagic;
    }
    python += stand_in;
  }

  Location here_;
  LineScanner scanner_;
  std::optional<std::string_view> margin_;  // The first statement's indent, which every line loses.
  bool has_prompts_ = false;
  bool at_cell_start_;
  bool in_command_ = false;  // After a command's line that ends in a backslash.
  bool in_other_language_ = false;
};

}  // namespace

std::vector<NotChecked> remove_ipython_syntax(CodeCell& cell, const std::string& path) {
  CellRewriter rewriter(path, cell.number);
  for (std::string_view text = cell.text; !text.empty();) {
    rewriter.add_line(take_line(text));
    if (!text.empty() || cell.text.ends_with('\n')) rewriter.python += '\n';
  }
  cell.text = std::move(rewriter.python);
  return std::move(rewriter.not_checked);
}

}  // namespace assay::input
