// Imports of libraries, and of the other scripts being checked.

#include <utility>

#include "assay/code/flow/interpreter.h"
#include "assay/code/library/library.h"

// NOLINTBEGIN(misc-no-recursion): `evaluate` bounds the depth.
namespace assay::code {

Value Interpreter::run_module(const Program& program) {
  if (const auto found = modules_.find(&program); found != modules_.end()) return found->second;
  const Frame frame = std::exchange(frame_, {heap.scope(nullptr)});
  const Program* importer = std::exchange(program_, &program);
  const size_t definitions = definitions_.size();
  Value module = modules_[&program] = heap.make(Namespace{Namespace::Kind::kModule, frame_.scope});
  bind("__name__", heap.text("module"));
  for (const Node* statement : program.statements) {
    execute(*statement);
    exit_ = Exit::kNone;
  }
  definitions_.resize(definitions);  // Its own check runs those that nobody calls.
  program_ = importer;
  frame_ = frame;
  return module;
}

void Interpreter::note_unseen_function(std::string_view path, const Node& site) {
  const std::string_view module = path.substr(0, path.rfind('.'));
  if (!unseen_modules_.insert(module).second || !importer_.is_beside(*program_, path)) return;
  say_not_checked(site, std::string(path) +
                            " is given data, and was not followed. Name its file or folder too.");
}

Value Interpreter::import_module(std::string_view name) {
  constexpr size_t kLongestPath = 500;
  if (name.size() > kLongestPath) return unknown();
  const Program* program = is_known_library(name) ? nullptr : importer_.find(*program_, name);
  if (program != nullptr) return run_module(*program);
  Value symbol = heap.make(Symbol{heap.keep(name)});
  symbol->print = print_of(name);
  return symbol;
}

void Interpreter::import(const Node& node) {
  const std::string_view path = node.text;
  Value module = import_module(path);
  if (!node[0].empty()) {
    bind(node[0].text, module);
    return;
  }
  size_t end = path.size();
  for (size_t dot = path.rfind('.'); dot != std::string_view::npos;
       dot = path.rfind('.', dot - 1)) {
    Value package = import_module(path.substr(0, dot));
    if (const auto* own = as<Namespace>(package)) {
      heap.set_variable(*own->scope, path.substr(dot + 1, end - dot - 1), module);
    }
    module = package;
    end = dot;
  }
  bind(path.substr(0, end), module);
}

void Interpreter::import_from(const Node& node) {
  Value module = import_module(node.text);
  for (const Node* name : node.children) {
    const auto* own = as<Namespace>(module);
    if (name->text == "*") {
      if (own != nullptr && own->scope != frame_.scope) frame_.scope->bases.push_back(module);
      continue;
    }
    Value value = own == nullptr ? nullptr : member(module, name->text);
    if (value == nullptr) value = import_module(submodule(node.text, name->text));
    bind((*name)[0].text, value);
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
