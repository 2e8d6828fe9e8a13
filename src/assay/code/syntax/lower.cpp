#include "assay/code/syntax/lower.h"

#include <algorithm>
#include <unordered_map>

// NOLINTBEGIN(misc-no-recursion): the trees are at most kDeepestSyntax deep.
namespace assay::code {
namespace {

// Nodes whose named children are ours, in order.
const std::unordered_map<std::string_view, Syntax>& plain_kinds() {
  using enum Syntax;
  static const std::unordered_map<std::string_view, Syntax> kinds = {
      {"argument_list", kList},
      {"block", kBlock},
      {"break_statement", kLeaveLoop},
      {"continue_statement", kLeaveLoop},
      {"delete_statement", kDelete},
      {"dictionary", kDict},
      {"dictionary_comprehension", kComprehension},
      {"dictionary_splat", kDoubleStar},
      {"dictionary_splat_pattern", kDoubleStar},
      {"expression_list", kList},
      {"for_in_clause", kForClause},
      {"generator_expression", kComprehension},
      {"global_statement", kGlobal},
      {"lambda_parameters", kList},
      {"list", kList},
      {"list_comprehension", kComprehension},
      {"list_pattern", kList},
      {"list_splat", kStar},
      {"list_splat_pattern", kStar},
      {"named_expression", kAssign},
      {"none", kNone},
      {"nonlocal_statement", kGlobal},
      {"pair", kPair},
      {"parameters", kList},
      {"pattern_list", kList},
      {"raise_statement", kRaise},
      {"set", kList},
      {"set_comprehension", kComprehension},
      {"subscript", kSubscript},
      {"tuple", kList},
      {"tuple_pattern", kList},
      {"with_clause", kBlock},
      {"with_statement", kBlock}};
  return kinds;
}

// Only the escapes that can stand in a name or in code; others keep their spelling.
std::string unescaped(std::string_view spelling) {
  constexpr std::string_view kLetters = "nt\\'\"";
  constexpr std::string_view kMeanings = "\n\t\\'\"";
  std::string value;
  for (size_t at = 0; at < spelling.size(); ++at) {
    const bool escapes = spelling[at] == '\\' && at + 1 < spelling.size();
    const size_t which = escapes ? kLetters.find(spelling[at + 1]) : std::string_view::npos;
    if (which == std::string_view::npos) {
      value += spelling[at];
    } else {
      value += kMeanings[which];
      ++at;
    }
  }
  return value;
}

}  // namespace

Lowering::Handler Lowering::handler_of(std::string_view type) {
  static const std::unordered_map<std::string_view, Handler> handlers = {
      {"as_pattern", &Lowering::alias},
      {"as_pattern_target", &Lowering::inner},
      {"assert_statement", &Lowering::inner},
      {"assignment", &Lowering::assignment},
      {"attribute", &Lowering::attribute},
      {"augmented_assignment", &Lowering::operation},
      {"await", &Lowering::inner},
      {"binary_operator", &Lowering::operation},
      {"boolean_operator", &Lowering::operation},
      {"call", &Lowering::call},
      {"class_definition", &Lowering::class_definition},
      {"comparison_operator", &Lowering::comparison},
      {"concatenated_string", &Lowering::string},
      {"conditional_expression", &Lowering::conditional},
      {"decorated_definition", &Lowering::decorated},
      {"decorator", &Lowering::inner},
      {"default_parameter", &Lowering::keyword},
      {"else_clause", &Lowering::inner},
      {"expression_statement", &Lowering::inner},
      {"false", &Lowering::constant},
      {"finally_clause", &Lowering::inner},
      {"float", &Lowering::constant},
      {"for_statement", &Lowering::loop},
      {"function_definition", &Lowering::function},
      {"identifier", &Lowering::constant},
      {"if_clause", &Lowering::inner},
      {"if_statement", &Lowering::if_statement},
      {"import_from_statement", &Lowering::import_from},
      {"import_statement", &Lowering::import},
      {"integer", &Lowering::constant},
      {"keyword_argument", &Lowering::keyword},
      {"lambda", &Lowering::function},
      {"match_statement", &Lowering::match_statement},
      {"not_operator", &Lowering::operation},
      {"parenthesized_expression", &Lowering::inner},
      {"print_statement", &Lowering::print},
      {"return_statement", &Lowering::result},
      {"slice", &Lowering::slice},
      {"string", &Lowering::string},
      {"true", &Lowering::constant},
      {"try_statement", &Lowering::try_statement},
      {"typed_default_parameter", &Lowering::keyword},
      {"typed_parameter", &Lowering::keyword},
      {"unary_operator", &Lowering::operation},
      {"while_statement", &Lowering::loop},
      {"with_item", &Lowering::inner},
      {"yield", &Lowering::result}};
  const auto found = handlers.find(type);
  return found == handlers.end() ? nullptr : found->second;
}

const Node* Lowering::lower(const Concrete* from) {
  if (from->type.ends_with("_statement")) statement_line_ = from->first_line;
  if (const Handler handler = handler_of(from->type)) return (this->*handler)(*from);
  const auto plain = plain_kinds().find(from->type);
  if (plain == plain_kinds().end()) return make(Syntax::kEmpty, *from);
  return make(plain->second, *from, lower_named(*from));
}

Node* Lowering::make(Syntax kind, const Concrete& from, Nodes children, std::string_view text) {
  const uint32_t first = only_line_ == 0 ? from.first_line : only_line_;
  const uint32_t last = only_line_ == 0 ? from.last_line : only_line_;
  return &program_.nodes.emplace_back(Node{kind, first, first, last,
                                           only_line_ == 0 ? statement_line_ : only_line_, &cell_,
                                           text, std::move(children)});
}

Lowering::Nodes Lowering::lower_named(const Concrete& from) {
  Nodes nodes;
  for (const Concrete& child : from.children) {
    if (child.named) nodes.push_back(lower(&child));
  }
  return nodes;
}

const Node* Lowering::lower_or_empty(const Concrete* from, const Concrete& parent) {
  return from == nullptr ? make(Syntax::kEmpty, parent) : lower(from);
}

Lowering::Nodes Lowering::lower_fields(const Concrete& from,
                                       std::initializer_list<std::string_view> fields) {
  Nodes nodes;
  for (const std::string_view field : fields) {
    nodes.push_back(lower_or_empty(from.child(field), from));
  }
  return nodes;
}

const Node* Lowering::inner(const Concrete& from) {
  Nodes nodes = lower_named(from);
  return nodes.size() == 1 ? nodes[0] : make(Syntax::kList, from, std::move(nodes));
}

const Node* Lowering::constant(const Concrete& from) {
  if (from.type == "identifier") return make(Syntax::kName, from, {}, from.text);
  if (from.type == "true") return make(Syntax::kNumber, from, {}, "1");
  return make(Syntax::kNumber, from, {}, from.type == "false" ? "0" : from.text);
}

const Node* Lowering::string(const Concrete& from) {
  Nodes pieces;
  for (const Concrete& child : from.children) {
    if (child.type == "string") {
      pieces.push_back(string(child));
    } else if (child.type == "interpolation") {
      pieces.push_back(lower_or_empty(child.child("expression"), child));
    } else if (child.type == "string_content") {
      // The grammar finds no escapes in a raw string.
      const std::string_view value = child.children.empty()
                                         ? child.text
                                         : program_.strings.emplace_back(unescaped(child.text));
      pieces.push_back(make(Syntax::kString, from, {}, value));
    }
  }
  if (pieces.size() == 1 && pieces[0]->kind == Syntax::kString) return pieces[0];
  return make(Syntax::kFormat, from, std::move(pieces));
}

const Node* Lowering::attribute(const Concrete& from) {
  const Concrete& name = from.children.back();
  Node* node = make(Syntax::kAttribute, from, lower_fields(from, {"object"}), name.text);
  if (only_line_ == 0) node->line = name.first_line;
  return node;
}

const Node* Lowering::slice(const Concrete& from) {
  Nodes bounds(3, make(Syntax::kEmpty, from));
  size_t colons = 0;
  for (const Concrete& child : from.children) {
    if (child.named) {
      bounds.at(colons) = lower(&child);
    } else {
      ++colons;
    }
  }
  return make(Syntax::kSlice, from, std::move(bounds));
}

const Node* Lowering::call(const Concrete& from) {
  Nodes parts = lower_fields(from, {"function", "arguments"});
  if (parts[1]->kind == Syntax::kList) {
    const Nodes& arguments = parts[1]->children;
    parts.pop_back();
    parts.insert(parts.end(), arguments.begin(), arguments.end());
  }
  Node* node = make(Syntax::kCall, from, std::move(parts));
  node->line = (*node)[0].line;
  return magic(*node, from);
}

// A notebook that was exported as a script has `%%time` and its cell as strings in a call.
const Node* Lowering::magic(const Node& call, const Concrete& from) {
  const bool is_magic = call[0].text == "run_cell_magic" || call[0].text == "run_line_magic";
  if (!is_magic || only_line_ != 0 || call.children.size() < 3) return &call;
  const std::string_view name = call[1].text;
  if (name != "time" && name != "timeit" && name != "capture" && name != "prun") return &call;
  const std::optional<ConcreteText> text = read_syntax(call.children.back()->text);
  Lowering nested(program_, cell_, call.line);
  Nodes statements;
  bool whole = text.has_value();
  for (size_t at = 0; text && at < text->statements.size(); ++at) {
    const TopLevelStatement& statement = text->statements[at];
    if (statement.fault == TopLevelStatement::Fault::kNone) {
      statements.push_back(nested.lower(&statement.tree));
    } else {
      whole = false;
    }
  }
  if (!whole) {
    program_.not_checked.push_back({describe_lines(cell_, call.line, call.line),
                                    "Some of the code in this magic is not valid Python."});
  }
  return make(Syntax::kBlock, from, std::move(statements));
}

const Node* Lowering::keyword(const Concrete& from) {
  const Concrete& name = from.children.front();
  if (from.child("value") == nullptr) return lower(&name);
  return make(Syntax::kKeyword, from, lower_fields(from, {"value"}), name.text);
}

const Node* Lowering::operation(const Concrete& from) {
  Nodes operands = lower_named(from);
  if (operands.size() == 1) {
    return make(Syntax::kUnary, from, std::move(operands), from.children[0].text);
  }
  const std::string_view sign = from.children[1].text;
  if (from.type != "augmented_assignment") {
    return make(Syntax::kBinary, from, std::move(operands), sign);
  }
  return make(Syntax::kAugment, from, std::move(operands), sign.substr(0, sign.size() - 1));
}

// `a < b < c` has no value that we could use, so it is a list of its operands under `?`.
const Node* Lowering::comparison(const Concrete& from) {
  Nodes operands = lower_named(from);
  if (operands.size() == 2) {
    return make(Syntax::kBinary, from, std::move(operands), from.children[1].type);
  }
  return make(Syntax::kUnary, from, {make(Syntax::kList, from, std::move(operands))}, "?");
}

const Node* Lowering::conditional(const Concrete& from) {
  const Nodes parts = lower_named(from);
  return make(Syntax::kIf, from, {parts.at(1), parts.at(0), parts.at(2)});
}

const Node* Lowering::assignment(const Concrete& from) {
  return make(Syntax::kAssign, from, lower_fields(from, {"left", "right"}));
}

const Node* Lowering::alias(const Concrete& from) {
  const Nodes parts = lower_named(from);
  return make(Syntax::kAssign, from, {parts.back(), parts.front()});
}

const Node* Lowering::loop(const Concrete& from) {
  const Node* node = from.type == "for_statement"
                         ? make(Syntax::kFor, from, lower_fields(from, {"left", "right", "body"}))
                         : make(Syntax::kWhile, from, lower_fields(from, {"condition", "body"}));
  const Concrete* after = from.child("alternative");
  return after == nullptr ? node : make(Syntax::kBlock, from, {node, lower(after)});
}

const Node* Lowering::if_statement(const Concrete& from) {
  Nodes parts = lower_fields(from, {"condition", "consequence"});
  for (const Concrete& clause : from.children) {
    if (clause.type == "else_clause") parts.push_back(lower(&clause));
    if (clause.type != "elif_clause") continue;
    const Nodes arm = lower_fields(clause, {"condition", "consequence"});
    parts.insert(parts.end(), arm.begin(), arm.end());
  }
  if (parts.size() % 2 == 0) parts.push_back(make(Syntax::kEmpty, from));
  return make(Syntax::kIf, from, std::move(parts));
}

const Node* Lowering::match_statement(const Concrete& from) {
  const Node* subject = lower_or_empty(from.child("subject"), from);
  Nodes parts;
  for (const Concrete* clause : from.children.back().named_children()) {
    parts.push_back(make(Syntax::kEmpty, *clause));
    parts.push_back(lower_or_empty(clause->child("consequence"), *clause));
  }
  parts.push_back(make(Syntax::kEmpty, from));
  return make(Syntax::kBlock, from, {subject, make(Syntax::kIf, from, std::move(parts))});
}

// The body runs to its end, and then a handler may run.
const Node* Lowering::try_statement(const Concrete& from) {
  Nodes steps;
  for (const Concrete* part : from.named_children()) {
    if (!part->type.starts_with("except")) {
      steps.push_back(lower(part));
      continue;
    }
    const Node* empty = make(Syntax::kEmpty, *part);
    steps.push_back(make(Syntax::kIf, *part, {empty, empty, lower(&part->children.back())}));
  }
  return make(Syntax::kBlock, from, std::move(steps));
}

const Node* Lowering::function(const Concrete& from) {
  Nodes parts = lower_fields(from, {"parameters", "body"});
  const Concrete* name = from.child("name");
  if (name == nullptr) parts[1] = make(Syntax::kReturn, from, {parts[1]});
  parts.push_back(make(Syntax::kEmpty, from));
  return make(Syntax::kFunction, from, std::move(parts), name == nullptr ? "" : name->text);
}

const Node* Lowering::decorated(const Concrete& from) {
  Nodes parts = lower_named(from);
  const Node* definition = parts.back();
  if (definition->kind != Syntax::kFunction) return definition;
  parts.pop_back();
  return make(Syntax::kFunction, from.children.back(),
              {&(*definition)[0], &(*definition)[1], make(Syntax::kList, from, std::move(parts))},
              definition->text);
}

const Node* Lowering::class_definition(const Concrete& from) {
  return make(Syntax::kClass, from, lower_fields(from, {"superclasses", "body"}),
              from.children.at(1).text);
}

const Node* Lowering::result(const Concrete& from) {
  const Nodes values = lower_named(from);
  const Node* value = values.empty() ? make(Syntax::kNone, from) : values[0];
  if (from.type != "yield") return make(Syntax::kReturn, from, {value});
  if (from.children.size() == 3) value = make(Syntax::kStar, from, {value});
  return make(Syntax::kYield, from, {value});
}

const Node* Lowering::import(const Concrete& from) {
  Nodes imports;
  for (const Concrete* module : from.named_children()) {
    const Concrete* name = module->child("name");
    imports.push_back(make(Syntax::kImport, from, lower_fields(*module, {"alias"}),
                           (name == nullptr ? module : name)->text));
  }
  return make(Syntax::kBlock, from, std::move(imports));
}

const Node* Lowering::import_from(const Concrete& from) {
  Nodes names;
  for (const Concrete* part : from.named_children()) {
    if (part->field == "module_name") continue;
    const bool renamed = part->type == "aliased_import";
    const Node* bound =
        make(Syntax::kName, from, {}, (renamed ? part->children.back() : *part).text);
    names.push_back(
        make(Syntax::kKeyword, from, {bound}, (renamed ? part->children[0] : *part).text));
  }
  return make(Syntax::kImportFrom, from, std::move(names), from.children.at(1).text);
}

// Python 2's.
const Node* Lowering::print(const Concrete& from) {
  Nodes parts = lower_named(from);
  parts.insert(parts.begin(), make(Syntax::kName, from, {}, "print"));
  return make(Syntax::kCall, from, std::move(parts));
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
