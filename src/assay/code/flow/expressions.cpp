#include <algorithm>
#include <charconv>

#include "assay/code/flow/interpreter.h"
#include "assay/code/flow/join.h"
#include "assay/code/library/library.h"

// NOLINTBEGIN(misc-no-recursion): `evaluate` bounds the depth.
namespace assay::code {
namespace {

std::optional<double> number_spelled(std::string_view spelling) {
  std::string digits(spelling);
  std::erase(digits, '_');
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

std::span<const Node* const> items_to_read(const Node& literal) {
  return std::span(literal.children).first(std::min(literal.children.size(), kLongestList));
}

bool is_decorated(const Function& function, std::string_view name) {
  return std::ranges::count((*function.node)[2].children, name, &Node::text) != 0;
}

}  // namespace

Value Interpreter::evaluate(const Node& node) {
  const Nested nested(depth_);
  heap.spend(1);
  const size_t first_new = heap.size();
  const Print own =
      mix(static_cast<Print>(node.kind), node.kind == Syntax::kName ? 0 : print_of(node.text));
  const Inputs outer = std::exchange(inputs_, {own});
  Value value = evaluate_kind(node);
  if (value == nullptr) value = none_;
  if (value->age >= first_new) {
    if (value->print == 0) value->print = inputs_.print;
    value->varies |= inputs_.varies;
  }
  inputs_ = {mix(outer.print, heap.print(value)), outer.varies | value->varies};
  return value;
}

Value Interpreter::evaluate_kind(const Node& node) {
  switch (node.kind) {
    using enum Syntax;
    case kName:
      return note_use(look_up(node.text));
    case kNumber:
      return heap.number(number_spelled(node.text));
    case kString:
      return heap.text(node.text);
    case kFormat:
      return format(node);
    case kAttribute:
      return get_attribute(evaluate(node[0]), node);
    case kSubscript: {
      Value object = evaluate(node[0]);
      return get_item(*this, object, keys_of(node), node);
    }
    case kSlice:
      return heap.make(Slice{node[0].empty() ? nullptr : evaluate(node[0]),
                             node[1].empty() ? nullptr : evaluate(node[1]),
                             node[2].empty() ? nullptr : evaluate(node[2])});
    case kCall:
      return evaluate_call(node);
    case kList:
    case kPair:
      return make_list(node);
    case kDict:
      return make_dict(node);
    case kComprehension:
      return comprehend(node);
    case kBinary:
      return binary(node);
    case kUnary:
      return apply_operator(*this, node, evaluate(node[0]), nullptr);
    case kIf:
      return branch(node);
    case kFunction:
      return define_function(node);
    case kAugment:
      return augment(node);
    case kKeyword:
    case kStar:
    case kDoubleStar:
      return node.children.empty() ? nullptr : evaluate(node[0]);
    default:
      return perform(node);
  }
}

// What is done for its effect.
Value Interpreter::perform(const Node& node) {
  switch (node.kind) {
    using enum Syntax;
    case kAssign: {
      if (node[1].empty()) break;
      Value value = as_decided(evaluate(node[1]));
      assign(node[0], value);
      return value;
    }
    case kBlock:
      execute_block(node);
      break;
    case kFor:
    case kWhile:
      repeat(node);
      break;
    case kClass:
      define_class(node);
      break;
    case kReturn:
      leave_with(as_decided(evaluate(node[0])));
      break;
    case kYield:
      yield(node[0]);
      break;
    case kImport:
      import(node);
      break;
    case kImportFrom:
      import_from(node);
      break;
    case kGlobal:
      for (const Node* name : node.children) frame_.scope->declared_outer.push_back(name->text);
      break;
    case kDelete:
      remove(node[0]);
      break;
    case kLeaveLoop:
      exit_ = Exit::kLoop;
      break;
    case kRaise:
      exit_ = Exit::kFunction;
      break;
    default:
      break;
  }
  return nullptr;
}

Value Interpreter::note_use(Value value) {
  const auto* data = as<Data>(value);
  if (data == nullptr || data->shape != Data::Shape::kStatistic) return value;
  for (const Held& held : data->columns->rest.marks) {
    if (held.mark->kind == Mark::Kind::kScore) scores_in_statement_.push_back(held.mark->trial);
  }
  return value;
}

Value Interpreter::format(const Node& node) {
  std::vector<Value> pieces;
  pieces.reserve(node.children.size());
  for (const Node* piece : node.children) pieces.push_back(evaluate(*piece));
  return joined_text(heap, pieces);
}

Value Interpreter::make_list(const Node& node) {
  List list{.exact = node.children.size() <= kLongestList};
  for (const Node* child : items_to_read(node)) {
    Value item = evaluate(*child);
    if (child->kind != Syntax::kStar) {
      list.items.push_back(item);
      continue;
    }
    const List spread = library_items(*this, item, node);
    list.items.insert(list.items.end(), spread.items.begin(), spread.items.end());
    list.exact &= spread.exact && list.items.size() <= kLongestList;
    list.items.resize(std::min(list.items.size(), kLongestList));
  }
  return heap.make(std::move(list));
}

Value Interpreter::make_dict(const Node& node) {
  List pairs{.exact = node.children.size() <= kLongestList};
  for (const Node* child : items_to_read(node)) {
    Value value = evaluate(*child);
    if (child->kind == Syntax::kPair) {
      pairs.items.push_back(value);
      continue;
    }
    const auto* spread = as<Dict>(value);
    pairs.exact &= spread != nullptr && spread->exact;
    for (size_t at = 0; spread != nullptr && at < spread->entries.size(); ++at) {
      pairs.items.push_back(heap.list({spread->entries[at].first, spread->entries[at].second}));
    }
  }
  return dict_of_pairs(heap, pairs);
}

Value Interpreter::binary(const Node& node) {
  Value left = evaluate(node[0]);
  if (node.text != "and" && node.text != "or") {
    return apply_operator(*this, node, left, evaluate(node[1]));
  }
  const bool deciding = node.text == "or";
  const std::optional<bool> truth = truth_of(left);
  if (truth == deciding) return left;
  Value right = evaluate(node[1]);
  if (truth || (truth_of(right) == deciding && is<Number>(right) && !deciding)) return right;
  if (is<Estimator>(right)) return right;
  return is<Data>(left) && deciding ? heap.make(left->content) : heap.number(std::nullopt);
}

std::vector<Value> Interpreter::keys_of(const Node& subscript) {
  std::vector<Value> keys;
  for (const Node* key : std::span(subscript.children).subspan(1)) {
    keys.push_back(key->empty() ? heap.make(Slice{}) : evaluate(*key));
  }
  return keys;
}

Value Interpreter::get_attribute(Value object, const Node& node) {
  const auto* space = as<Namespace>(object);
  if (const auto* symbol = as<Symbol>(object)) {
    return import_module(submodule(symbol->path, node.text));
  }
  if (space == nullptr) return get_library_attribute(*this, object, node);
  Value found = member(object, node.text);
  if (found == nullptr) {
    found = unknown(mix(heap.print(object), print_of(node.text)));
    heap.set_variable(*space->scope, node.text, found);
  }
  const auto* function = as<Function>(found);
  if (function && is_decorated(*function, "property")) return call_function(found, object, {node});
  return note_use(bound(object, found));
}

// A function that was found on an instance or a class is given that as its first argument.
Value Interpreter::bound(Value object, Value found) {
  const auto* function = as<Function>(found);
  if (!function || !function->owner || is_decorated(*function, "staticmethod")) return found;
  if (is_decorated(*function, "classmethod")) {
    return heap.make(Method{function->owner, function->node->text, found});
  }
  if (as<Namespace>(object)->kind != Namespace::Kind::kInstance) return found;
  return heap.make(Method{object, function->node->text, found});
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
