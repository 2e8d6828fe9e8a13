#include <algorithm>

#include "assay/code/flow/interpreter.h"
#include "assay/code/library/library.h"

// NOLINTBEGIN(misc-no-recursion): `evaluate` bounds the depth.
namespace assay::code {
namespace {

Called part_in(const Node& target) {
  if (target.kind == Syntax::kList && !target.children.empty()) return part_in(target[0]);
  return part_named_by(target.text);
}

// `train, test = prepare(train, test)`: by its name, or else by its place among as many.
const Data* argument_for(const Data& result, Called called, size_t count, size_t place) {
  const auto* tables = as<List>(result.arguments);
  if (tables == nullptr) return nullptr;
  for (Value table : tables->items) {
    if (called != Called::kNothing && as<Data>(table)->called == called) return as<Data>(table);
  }
  return tables->items.size() == count ? as<Data>(tables->items[place]) : nullptr;
}

}  // namespace

Value Interpreter::unknown(Print print) {
  if (print == 0) print = heap.unique();
  Value value = heap.make(new_source(heap, print, Data::Shape::kRows, inputs_.varies));
  value->print = print;
  return value;
}

Value Interpreter::look_up(std::string_view name) {
  Scope* scope = frame_.scope;
  for (;; scope = scope->outer) {
    if (Value found = value_in(*scope, name)) return found;
    if (scope->outer == nullptr) break;
  }
  for (Value star_import : scope->bases) {
    if (Value found = member(star_import, name)) return found;
  }
  // Python's own, or from a star import, a magic or a cell that is gone.
  const std::optional<std::string_view> path = path_of_unbound(name);
  Value value = path ? heap.make(Symbol{*path}) : unknown(print_of(name));
  value->print = print_of(name);
  if (!path) std::get<Data>(value->content).called = part_named_by(name);
  heap.set_variable(*scope, name, value);
  return value;
}

void Interpreter::bind(std::string_view name, Value value) {
  Scope* scope = frame_.scope;
  if (std::ranges::count(scope->declared_outer, name) != 0) {
    while (scope->outer != nullptr) {
      scope = scope->outer;
      if (value_in(*scope, name) != nullptr) break;
    }
  }
  heap.set_variable(*scope, name, value);
}

void Interpreter::assign(const Node& target, Value value) {
  if (auto* data = std::get_if<Data>(&value->content); data && !target.text.empty()) {
    const Called called = part_named_by(target.text);
    if (called != Called::kNothing) {
      data->called = called;
      if (!names_labels(target.text)) note_named_part(value);
    }
  }
  switch (target.kind) {
    case Syntax::kName:
      bind(target.text, value);
      break;
    case Syntax::kList:
      unpack(target, value);
      break;
    case Syntax::kStar:
      assign(target[0], value);
      break;
    case Syntax::kAttribute: {
      Value object = evaluate(target[0]);
      if (const auto* space = as<Namespace>(object)) {
        heap.set_variable(*space->scope, target.text, value);
      } else {
        set_library_attribute(*this, object, target, value);
      }
      break;
    }
    case Syntax::kSubscript: {
      Value object = evaluate(target[0]);
      set_item(*this, object, keys_of(target), value, target);
      break;
    }
    default:
      break;
  }
}

void Interpreter::unpack(const Node& targets, Value value) {
  const size_t count = targets.children.size();
  const auto* list = as<List>(value);
  const size_t star =
      std::ranges::find(targets.children, Syntax::kStar, &Node::kind) - targets.children.begin();
  std::vector<Value> parts;
  if (list != nullptr && list->exact && star < count && list->items.size() + 1 >= count) {
    parts = list->items;
    const auto first = parts.begin() + static_cast<ptrdiff_t>(star);
    const auto last = parts.end() - static_cast<ptrdiff_t>(count - star - 1);
    Value starred = heap.list({first, last});
    parts.insert(parts.erase(first, last), starred);
  } else if (list != nullptr && list->exact && list->items.size() == count) {
    parts = list->items;
  } else {
    parts = parts_by_name(targets, value);
    for (Value part : parts) part->varies = value->varies;
  }
  for (size_t at = 0; at < count; ++at) assign(targets[at], parts[at]);
}

// Of something that we cannot see into, `train, test = ...` is a split and `X, y = ...` is not.
std::vector<Value> Interpreter::parts_by_name(const Node& targets, Value value) {
  const std::optional<Data> whole = data_in(heap, value);
  const Print print = heap.print(value);
  std::vector<Called> names;
  names.reserve(targets.children.size());
  for (const Node* target : targets.children) names.push_back(part_in(*target));
  const bool is_split =
      std::ranges::count(names, Called::kTrain) != 0 && std::ranges::any_of(names, is_held_out);
  std::vector<Value> parts;
  for (const Called called : names) {
    const Print own = mix(print, parts.size());
    if (!whole) {
      parts.push_back(is<Number>(value) || is<Text>(value) ? heap.make(value->content)
                                                           : unknown(own));
      continue;
    }
    const Data* own_table = argument_for(*whole, called, is_split ? 0 : names.size(), parts.size());
    Data part =
        whole->is_summary() ? derived(*whole) : blurred(heap, own_table ? *own_table : *whole);
    if (is_split && own_table == nullptr && called != Called::kNothing && !whole->is_summary()) {
      const Cut* cut = heap.rows.cut(mix(print, print_of("unpacked parts")),
                                     {.kind = Cut::Kind::kOpaque, .site = &targets});
      part = narrowed(heap, part, {cut, static_cast<int>(called) - 1});
    } else if (whole->shape == Data::Shape::kRows) {
      part = some_rows(heap, part, own, targets);
    }
    part.labels = nullptr;
    parts.push_back(heap.make(part));
    parts.back()->print = own;
  }
  return parts;
}

Value Interpreter::augment(const Node& node) {
  Value before = evaluate(node[0]);
  Value after = apply_operator(*this, node, before, evaluate(node[1]));
  // A counter's last value is not its first.
  if (is_in_summarised_loop() && is<Number>(after)) after = heap.number(std::nullopt);
  const auto* data = as<Data>(before);
  const bool in_place =
      is<List>(before) || (data != nullptr && !data->is_summary() && is<Data>(after));
  if (in_place && node[0].kind == Syntax::kName && before != after) {
    heap.change(before, after->content);
    return before;
  }
  assign(node[0], after);
  return after;
}

void Interpreter::remove(const Node& target) {
  if (target.kind == Syntax::kList) {
    for (const Node* one : target.children) remove(*one);
  } else if (target.kind == Syntax::kSubscript) {
    Value object = evaluate(target[0]);
    call_method(object, "pop", {.site = target, .positional = keys_of(target)});
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
