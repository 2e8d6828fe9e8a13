// Methods that add, remove and rename columns.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

Data without_columns(Interpreter& in, const Data& data, Value unwanted) {
  Heap& heap = in.heap;
  if (data.columns->is_lone()) return derived(data);
  if (const auto names = texts_in(unwanted)) {
    Columns columns = *data.columns;
    for (const std::string& name : *names) columns.drop(name);
    return with_columns(heap, data, std::move(columns));
  }
  // Those that are named go; of the rest we know no more.
  Columns columns = *data.columns;
  for (Value item : is<List>(unwanted) ? as<List>(unwanted)->items : std::vector<Value>()) {
    if (const auto name = text_in(item)) columns.drop(std::string(*name));
  }
  Value chooser =
      is<Names>(unwanted) ? heap.make(Names{.marks = as<Names>(unwanted)->marks}) : unwanted;
  if (is<Text>(chooser) || is<Number>(chooser)) chooser = heap.make(Names{});
  return select_columns(in, with_columns(heap, data, std::move(columns)), chooser, false);
}

Data dropped(Interpreter& in, Data data, const Call& call) {
  Value labels = in.as_given(call.argument(1, {"columns", "labels", "index"}));
  const bool of_columns = call.keyword("columns") != nullptr || is_along_columns(call, 2) ||
                          (texts_in(labels) && call.keyword("index") == nullptr);
  data.picked_at = of_columns ? &call.site : data.picked_at;
  return of_columns ? without_columns(in, data, labels) : drop_rows(in, data, labels, call.site);
}

Data assigned(Interpreter& in, Data data, const Call& call) {
  for (auto [name, value] : call.keywords) {
    if (is<Function>(value)) value = in.call(value, call.with({in.heap.make(data)}));
    data = with_column(in.heap, data, std::string(name), flow_in(in.heap, value), call.site);
  }
  return derived(data);
}

// `eval("ratio = price / area")`
Data evaluated(Heap& heap, const Data& data, const Call& call) {
  const std::string_view expression = text_in(call.argument(1, {"expr"})).value_or("");
  const size_t sign = expression.find_first_of("=<>!");
  const bool assigns = sign != std::string_view::npos && expression[sign] == '=' &&
                       !expression.substr(sign).starts_with("==");
  const std::vector<std::string> names = names_in(expression);
  if (names.size() < 2) return blurred(heap, data);
  const Flow flow =
      heap.ledger.pick(*data.columns, std::span(names).subspan(assigns ? 1 : 0)).flat();
  return assigns ? with_column(heap, data, names[0], flow, call.site) : with_flow(heap, data, flow);
}

Data of_types(Heap& heap, Data data, const Call& call) {
  Value wanted = call.argument(1, {"include"});
  if (is<List>(wanted) && as<List>(wanted)->items.size() == 1) wanted = as<List>(wanted)->items[0];
  const bool of_numbers = text_in(wanted) == "number" ||
                          (is<Symbol>(wanted) && as<Symbol>(wanted)->path == "numpy.number");
  if (!of_numbers) return blurred(heap, data);
  Columns columns = *data.columns;
  columns.only_numbers = true;
  data.picked_at = &call.site;
  return with_columns(heap, data, std::move(columns));
}

Data renamed(Interpreter& in, const Data& data, const Call& call) {
  Value mapping =
      is_along_columns(call, Call::kByNameOnly) ? call.argument(1) : call.keyword("columns");
  if (mapping == nullptr || data.columns->is_lone()) return derived(data);
  const auto* names = as<Dict>(mapping);
  if (names == nullptr || !names->exact) return blurred(in.heap, data);
  Columns columns = *data.columns;
  for (const auto& [from, to] : names->entries) {
    const auto before = text_in(from);
    const auto after = text_in(to);
    if (!before || !after) return blurred(in.heap, data);
    const std::string old(*before);
    columns.drop(old);
    columns.set(std::string(*after), in.heap.ledger.pick(*data.columns, old));
  }
  return with_columns(in.heap, data, std::move(columns));
}

}  // namespace

Value column_call(Interpreter& in, Op op, const Call& call) {
  Heap& heap = in.heap;
  Value receiver = call.argument(0);
  if (!is<Data>(receiver)) return call_unknown(in, call);
  const Data data = *as<Data>(receiver);
  const std::array key{in.as_given(call.argument(1, {"item", "key", "keys", "other"}))};
  switch (op) {
    case Op::kDrop:
      return heap.make(dropped(in, data, call));
    case Op::kEval:
      return heap.make(evaluated(heap, data, call));
    case Op::kSelectTypes:
      return heap.make(of_types(heap, data, call));
    case Op::kPop: {
      Value column = heap.make(select_columns(in, data, key[0], false));
      heap.change(receiver, without_columns(in, data, key[0]));
      return column;
    }
    case Op::kAssign:
      return heap.make(assigned(in, data, call));
    case Op::kInsert: {
      if (!data.is_frame) return heap.make(blurred(heap, data));
      const std::array name{in.as_given(call.argument(2, {"column"}))};
      set_item(in, receiver, name, in.as_given(call.argument(3, {"value"})), call.site);
      return nullptr;
    }
    case Op::kRename:
      return heap.make(renamed(in, data, call));
    case Op::kSetIndex:
      return heap.make(texts_in(key[0]) ? without_columns(in, data, key[0]) : derived(data));
    case Op::kUpdate:
      heap.change(receiver, combined(heap, data_arguments(in, call)));
      return nullptr;
    default:
      return call.name == "xs" ? heap.make(select_rows(in, data, key[0], call.site))
                               : get_item(in, receiver, key, call.site);
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
