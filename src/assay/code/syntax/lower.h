#pragma once

#include <initializer_list>

#include "assay/code/syntax/concrete.h"
#include "assay/code/syntax/tree.h"

namespace assay::code {

// Turns the grammar's nodes into ours.
class Lowering {
 public:
  // With `only_line`, the text was a string on that line, and every node is placed there.
  Lowering(Program& program, const ParsedCell& cell, uint32_t only_line = 0)
      : program_(program), cell_(cell), only_line_(only_line) {}

  const Node* lower(const Concrete* from);

 private:
  using Nodes = std::vector<const Node*>;
  using Handler = const Node* (Lowering::*)(const Concrete&);

  static Handler handler_of(std::string_view type);
  Node* make(Syntax kind, const Concrete& from, Nodes children = {}, std::string_view text = {});
  Nodes lower_named(const Concrete& from);
  Nodes lower_fields(const Concrete& from, std::initializer_list<std::string_view> fields);
  const Node* lower_or_empty(const Concrete* from, const Concrete& parent);

  const Node* inner(const Concrete& from);
  const Node* constant(const Concrete& from);
  const Node* string(const Concrete& from);
  const Node* attribute(const Concrete& from);
  const Node* slice(const Concrete& from);
  const Node* call(const Concrete& from);
  const Node* magic(const Node& call, const Concrete& from);
  const Node* keyword(const Concrete& from);
  const Node* operation(const Concrete& from);
  const Node* comparison(const Concrete& from);
  const Node* conditional(const Concrete& from);
  const Node* assignment(const Concrete& from);
  const Node* alias(const Concrete& from);
  const Node* loop(const Concrete& from);
  const Node* if_statement(const Concrete& from);
  const Node* match_statement(const Concrete& from);
  const Node* try_statement(const Concrete& from);
  const Node* function(const Concrete& from);
  const Node* decorated(const Concrete& from);
  const Node* class_definition(const Concrete& from);
  const Node* result(const Concrete& from);
  const Node* import(const Concrete& from);
  const Node* import_from(const Concrete& from);
  const Node* print(const Concrete& from);

  Program& program_;
  const ParsedCell& cell_;
  uint32_t only_line_;
  uint32_t statement_line_ = 1;
};

}  // namespace assay::code
