// Statements and definitions, and the words with which a statement shows a score.

#include <utility>

#include "assay/code/flow/interpreter.h"

// NOLINTBEGIN(misc-no-recursion): `evaluate` bounds the depth.
namespace assay::code {
namespace {

// The words with which a statement shows or stores a result; not those of its inputs.
void read_labels(const Node& node, bool is_target, Claims& claims) {
  const bool is_label =
      node.kind == Syntax::kString || node.kind == Syntax::kKeyword ||
      (is_target && (node.kind == Syntax::kName || node.kind == Syntax::kAttribute));
  if (is_label) claims.read(node.text);
  if (node.kind == Syntax::kSubscript && !is_target) return;
  const bool stores = node.kind == Syntax::kAssign || node.kind == Syntax::kAugment ||
                      (node.kind == Syntax::kCall && node[0].text == "append");
  for (size_t at = 0; at < node.children.size(); ++at) {
    read_labels(node[at], is_target || (stores && at == 0), claims);
  }
}

bool is_heading(const Node& statement) {
  return statement.kind == Syntax::kCall && statement[0].text == "print" &&
         statement.children.size() == 2 && statement[1].kind == Syntax::kString;
}

}  // namespace

void Interpreter::execute(const Node& statement) {
  const size_t first_score = scores_in_statement_.size();
  const Inputs inputs = inputs_;
  evaluate(statement);
  inputs_ = inputs;
  if (is_compound(statement)) return;
  note_claims(statement, first_score);
  claims_before_ = {};
  if (is_heading(statement)) claims_before_.read(statement[1].text);
}

void Interpreter::execute_block(const Node& block) {
  for (const Node* statement : block.children) {
    if (exit_ != Exit::kNone) break;
    execute(*statement);
  }
}

// The scores that a statement computed or used are shown as whatever its words say.
void Interpreter::note_claims(const Node& statement, size_t first_score) {
  if (scores_in_statement_.size() == first_score) return;
  Claims claims = claims_before_;
  read_labels(statement, false, claims);
  if (frame_.function != nullptr && names_a_metric(frame_.function->node->text)) {
    claims.read(frame_.function->node->text);
  }
  heap.spend((scores_in_statement_.size() - first_score) / 8);
  for (size_t at = first_score; at < scores_in_statement_.size(); ++at) {
    trace.trials[scores_in_statement_[at]].claims.add(claims);
  }
}

Value Interpreter::define_function(const Node& node) {
  Function function{&node, frame_.scope};
  for (const Node* parameter : node[0].children) {
    function.defaults.push_back(parameter->kind == Syntax::kKeyword ? evaluate((*parameter)[0])
                                                                    : nullptr);
  }
  Value value = heap.make(std::move(function));
  value->print = heap.unique();
  if (node.text.empty()) return value;
  bind(node.text, value);
  if (calls_.empty()) definitions_.push_back(value);
  return value;
}

void Interpreter::define_class(const Node& node) {
  Scope* scope = heap.scope(frame_.scope);
  for (const Node* base : node[0].children) {
    if (base->kind != Syntax::kKeyword) scope->bases.push_back(evaluate(*base));
  }
  Value type = heap.make(Namespace{Namespace::Kind::kClass, scope});
  std::swap(frame_.scope, scope);
  execute(node[1]);
  std::swap(frame_.scope, scope);
  std::vector<Value> fields;
  for (const Node* statement : node[1].children) {
    if (statement->kind == Syntax::kAssign) fields.push_back(heap.text((*statement)[0].text));
    Value method = statement->kind == Syntax::kFunction ? member(type, statement->text) : nullptr;
    if (auto* function = method ? std::get_if<Function>(&method->content) : nullptr) {
      function->closure = frame_.scope;
      function->owner = type;
    }
  }
  heap.set_variable(*scope, "__annotations__", heap.list(std::move(fields)));
  bind(node.text, type);
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
