#include "assay/code/syntax/concrete.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <mutex>

#include <tree_sitter/api.h>

extern "C" const TSLanguage* tree_sitter_python();

namespace assay::code {
namespace {

using Fault = TopLevelStatement::Fault;

// The parser's work is counted in its allocations, which are the same on every machine, as time is
// not. This allows about 50,000 lines of dense code.
constexpr size_t kMostAllocations = 3'000'000;
thread_local size_t allocations_left = 0;
thread_local size_t is_cancelled = 0;

void* counted_malloc(size_t size) {
  if (allocations_left == 0) {
    is_cancelled = 1;
  } else {
    --allocations_left;
  }
  void* memory = std::malloc(size);
  if (memory == nullptr && size > 0) throw std::bad_alloc();
  return memory;
}

using Tree = std::unique_ptr<TSTree, decltype(&ts_tree_delete)>;

Tree parse_within_limit(std::string_view text) {
  static std::once_flag counting;
  std::call_once(counting, [] { ts_set_allocator(counted_malloc, nullptr, nullptr, nullptr); });
  allocations_left = kMostAllocations;
  is_cancelled = 0;
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(),
                                                                      ts_parser_delete);
  ts_parser_set_language(parser.get(), tree_sitter_python());
  ts_parser_set_cancellation_flag(parser.get(), &is_cancelled);
  return {ts_parser_parse_string(parser.get(), nullptr, text.data(),
                                 static_cast<uint32_t>(text.size())),
          ts_tree_delete};
}

Concrete copy_of(const TSTreeCursor& cursor, std::string_view text) {
  const TSNode node = ts_tree_cursor_current_node(&cursor);
  const char* field = ts_tree_cursor_current_field_name(&cursor);
  const uint32_t start = ts_node_start_byte(node);
  const TSPoint end = ts_node_end_point(node);
  const uint32_t first_line = ts_node_start_point(node).row + 1;
  return {.type = ts_node_type(node),
          .field = field == nullptr ? "" : field,
          .text = text.substr(start, ts_node_end_byte(node) - start),
          .first_line = first_line,
          .last_line = std::max(first_line, end.row + (end.column == 0 ? 0 : 1)),
          .named = ts_node_is_named(node)};
}

// Copies what is under the cursor, and leaves the cursor where it was.
void copy_children(TSTreeCursor& cursor, std::string_view text, TopLevelStatement& statement,
                   std::vector<SourceComment>& comments) {
  std::vector<Concrete*> parents{&statement.tree};
  if (!ts_tree_cursor_goto_first_child(&cursor)) return;
  while (true) {
    Concrete node = copy_of(cursor, text);
    const bool is_extra = node.type == "comment" || node.type == "line_continuation";
    if (parents.size() == kDeepestSyntax) statement.fault = Fault::kTooDeep;
    if (node.type == "comment") comments.push_back({node.first_line, node.text});
    if (!is_extra && statement.fault == Fault::kNone) {
      parents.back()->children.push_back(std::move(node));
      if (ts_tree_cursor_goto_first_child(&cursor)) {
        parents.push_back(&parents.back()->children.back());
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      parents.pop_back();
      if (parents.empty()) return;
    }
  }
}

uint32_t line_of_first_error(TSNode node) {
  TSTreeCursor cursor = ts_tree_cursor_new(node);
  while (!ts_node_is_error(node) && ts_tree_cursor_goto_first_child(&cursor)) {
    while (!ts_node_has_error(ts_tree_cursor_current_node(&cursor)) &&
           ts_tree_cursor_goto_next_sibling(&cursor)) {
    }
    node = ts_tree_cursor_current_node(&cursor);
  }
  ts_tree_cursor_delete(&cursor);
  return ts_node_start_point(node).row + 1;
}

}  // namespace

const Concrete* Concrete::child(std::string_view role) const {
  const auto found = std::ranges::find(children, role, &Concrete::field);
  return found == children.end() ? nullptr : &*found;
}

std::vector<const Concrete*> Concrete::named_children() const {
  std::vector<const Concrete*> found;
  for (const Concrete& one : children) {
    if (one.named) found.push_back(&one);
  }
  return found;
}

std::optional<ConcreteText> read_syntax(std::string_view text) {
  const Tree tree = parse_within_limit(text);
  if (!tree) return std::nullopt;
  const TSNode root = ts_tree_root_node(tree.get());
  // Where recovery fails, the root is an error that holds the statements before it and loose words.
  const bool unrecovered = ts_node_is_error(root);
  ConcreteText result;
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
       more = ts_tree_cursor_goto_next_sibling(&cursor)) {
    TopLevelStatement statement{.tree = copy_of(cursor, text)};
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    const std::string_view type = statement.tree.type;
    if (type == "comment") {
      result.comments.push_back({statement.tree.first_line, statement.tree.text});
      continue;
    }
    if (type == ";" || type == "line_continuation") continue;
    const bool is_whole = type.ends_with("_statement") || type.ends_with("_definition");
    if (ts_node_has_error(node) || (unrecovered && !is_whole)) {
      statement.fault = Fault::kSyntax;
      statement.fault_line = line_of_first_error(node);
    } else {
      copy_children(cursor, text, statement, result.comments);
    }
    result.statements.push_back(std::move(statement));
  }
  ts_tree_cursor_delete(&cursor);
  return result;
}

}  // namespace assay::code
