// What a loop gets from each kind of value.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

Value varying(Heap& heap, Content content, Print print) {
  Value value = heap.make(std::move(content));
  value->print = print;
  value->varies = true;
  return value;
}

Value fold_indices(Heap& heap, const Folds& folds) {
  std::vector<Value> pair;
  for (const int side : {0, 1}) {
    pair.push_back(
        heap.make(Data{heap.rows.narrow(folds.rows, {folds.cut, side}), heap.share({})}));
    pair.back()->print = mix(folds.cut->id, side);
  }
  return heap.list(std::move(pair));
}

Value item_of_data(Interpreter& in, const Data& data, Print print, const Node& site) {
  Heap& heap = in.heap;
  if (data.grouped_by) {
    Data group = some_rows(heap, data, print, site, true);
    group.grouped_by = nullptr;
    return heap.list({varying(heap, Text{}, heap.unique()), varying(heap, group, print)});
  }
  if (data.is_frame && !data.is_summary()) return varying(heap, Text{}, print);
  Data item = derived(data);
  if (item.shape == Data::Shape::kRows) item.shape = Data::Shape::kOneRow;
  if (item.is_summary()) item.shape = Data::Shape::kStatistic;
  if (data.labels == nullptr) return varying(heap, item, print);
  item.labels = nullptr;
  return heap.list({varying(heap, item, print), varying(heap, as_data(heap, data.labels), ~print)});
}

}  // namespace

List library_items(Interpreter& in, Value iterable, const Node& site) {
  Heap& heap = in.heap;
  if (const List* list = as<List>(iterable)) return *list;
  if (const Folds* folds = as<Folds>(iterable)) return {{fold_indices(heap, *folds)}, false};
  if (const Dict* dict = as<Dict>(iterable)) {
    List keys{.exact = dict->exact};
    for (const auto& entry : dict->entries) keys.items.push_back(entry.first);
    return keys;
  }
  const Print print = mix(heap.print(iterable), 0x6974);
  if (const Data* data = as<Data>(iterable)) return {{item_of_data(in, *data, print, site)}, false};
  const Names* names = as<Names>(iterable);
  if (names != nullptr && names->of && names->of->open.empty() && names->marks.empty()) {
    List known;
    for (const NamedFlow& column : names->of->named)
      known.items.push_back(heap.text(heap.keep(column.name)));
    if (!known.items.empty()) return known;
  }
  if (names != nullptr || as<Text>(iterable)) return {{varying(heap, Text{}, print)}, false};
  return {{varying(heap, new_source(heap, print, Data::Shape::kRows, true), print)}, false};
}

Value as_loop_variable(Heap& heap, Value item, const List& items) {
  const auto as_varying = [&](Value one) {
    const bool is_setting = as<Number>(one) || (as<Text>(one) && !items.exact);
    if (!is_setting || (items.exact && items.items.size() < 2)) return one;
    return varying(heap, one->content, heap.print(one));
  };
  const List* tuple = as<List>(item);
  if (tuple == nullptr || std::ranges::none_of(tuple->items, as<Number>)) return as_varying(item);
  List copy = *tuple;
  std::ranges::transform(copy.items, copy.items.begin(), as_varying);
  return heap.make(std::move(copy));
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
