// What a loop gets from each kind of value.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

constexpr size_t kLongestTuple = 8;

Value varying(Heap& heap, Content content, Print print) {
  Value value = heap.make(std::move(content));
  value->print = print;
  value->varies = Variation::pending();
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
    Data group = some_rows(heap, data, print, site, Variation::pending());
    group.grouped_by = nullptr;
    return heap.list({varying(heap, Text{}, heap.unique()), varying(heap, group, print)});
  }
  if (data.is_frame && !data.is_summary()) return varying(heap, Text{}, print);
  Data item = derived(data);
  item.is_part_of_a_row = data.shape == Data::Shape::kOneRow;
  if (item.shape == Data::Shape::kRows) item.shape = Data::Shape::kOneRow;
  if (item.is_summary()) item.shape = Data::Shape::kStatistic;
  if (!data.has_own_labels) return varying(heap, item, print);
  // A batch.
  item.labels = nullptr;
  item.shape = data.shape;
  Data labels = data.labels ? as_data(heap, data.labels) : with_flow(heap, item, {});
  labels.rows = data.rows;
  return heap.list({varying(heap, item, print), varying(heap, labels, ~print)});
}

Value taken_up(Interpreter& in, Value item, int depth) {
  if (const auto* tuple = as<List>(item); tuple != nullptr && depth < 3 && tuple->exact &&
                                          tuple->items.size() <= kLongestTuple && !texts_in(item)) {
    List copy = *tuple;
    for (Value& part : copy.items) part = taken_up(in, part, depth + 1);
    if (copy.items != as<List>(item)->items) return in.heap.make(std::move(copy));
  }
  if (is<Number>(item) || (is<Text>(item) && !text_in(item))) {
    item = varying(in.heap, item->content, in.heap.print(item));
  }
  // What an earlier loop collected differs from item to item too.
  auto* estimator = std::get_if<Estimator>(&item->content);
  Variation& variation = estimator != nullptr ? estimator->settings_vary : item->varies;
  if (variation.ever()) {
    variation |= in.present_variation();
    item->varies |= variation;
  }
  return item;
}

}  // namespace

List library_items(Interpreter& in, Value iterable, const Node& site) {
  Heap& heap = in.heap;
  if (const auto* list = as<List>(iterable)) return *list;
  if (const auto* folds = as<Folds>(iterable)) return {{fold_indices(heap, *folds)}, false};
  if (const auto* dict = as<Dict>(iterable)) {
    List keys{.exact = dict->exact};
    for (const auto& entry : dict->entries) keys.items.push_back(entry.first);
    return keys;
  }
  const Print print = mix(heap.print(iterable), print_of("item"));
  if (const auto* data = as<Data>(iterable)) return {{item_of_data(in, *data, print, site)}, false};
  const auto* names = as<Names>(iterable);
  if (names != nullptr && names->of && names->of->open.empty() && names->marks.empty()) {
    List known;
    for (const NamedFlow& column : names->of->named) {
      known.items.push_back(heap.text(heap.keep(column.name)));
    }
    if (!known.items.empty()) return known;
  }
  if (names != nullptr || is<Text>(iterable)) return {{varying(heap, Text{}, print)}, false};
  return {{varying(heap, new_source(heap, print, Data::Shape::kRows, Variation::pending()), print)},
          false};
}

Value as_loop_variable(Interpreter& in, Value item, bool has_others) {
  return has_others ? taken_up(in, item, 0) : item;
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
