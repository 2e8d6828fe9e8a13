// Assignments to columns and cells.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

// A write to columns that we cannot name may have reached any.
Data with_spread(Heap& heap, const Data& data, const Marks& marks, const Names* names,
                 bool to_all) {
  Columns columns = *data.columns;
  const Marks own = columns.all_marks();
  const Marks fresh = marks.where(
      [&](const Mark& mark) { return !own.has(&mark) && mark.kind != Mark::Kind::kColumn; });
  const Marks added = to_all || columns.is_lone() ? fresh : fresh.doubtful();
  for (NamedFlow& column : columns.named) {
    if (!names || !names->of || !names->of->has_dropped(column.name)) column.flow.marks.add(added);
  }
  columns.rest.marks.add(added);
  return with_columns(heap, data, std::move(columns));
}

Data with_named(Interpreter& in, const Data& data, const Keys& keys,
                std::span<const std::string> names, Value value, const Node& site) {
  Heap& heap = in.heap;
  const std::optional<Data> given = data_in(heap, value);
  Data changed = data;
  for (const std::string& name : names) {
    Flow flow = flow_in(heap, value);
    if (names.size() > 1 && given) {
      const Flow* same = given->columns->find(name);
      flow = same != nullptr ? *same : Flow{flow.marks.without(Mark::Kind::kColumn)};
    }
    if (keys.rows != nullptr) {
      flow.add(heap.ledger.pick(*data.columns, name));
      if (is<Data>(keys.rows) && as<Data>(keys.rows)->mask) flow.add(flow_in(heap, keys.rows));
    }
    changed = with_column(heap, changed, name, std::move(flow), site);
  }
  return changed;
}

}  // namespace

Flow flow_in(Heap& heap, Value value) {
  const std::optional<Data> data = is<Symbol>(value) ? std::nullopt : data_in(heap, value);
  if (!data) return {.is_constant = true};
  Flow flow = data->columns->flat();
  if (!data->is_summary()) return flow;
  return {.marks = flow.marks.without(Mark::Kind::kColumn), .is_constant = true};
}

Data with_column(Heap& heap, const Data& frame, const std::string& name, Flow flow,
                 const Node& site) {
  const Mark* made = heap.ledger.add({.kind = Mark::Kind::kColumn,
                                      .site = &site,
                                      .name = name,
                                      .inputs = heap.share({.rest = flow})});
  flow.marks.add(made);
  flow.recodes.add(made);
  Columns columns = *frame.columns;
  columns.set(name, std::move(flow));
  return with_columns(heap, frame, std::move(columns));
}

void update(Heap& heap, Value value, const Data& data, const Node& site) {
  const Data before = *as<Data>(value);
  Data after = data;
  after.frame = before.frame;
  after.column = before.column;
  after.called = before.called;
  heap.change(value, after);
  const auto* frame = as<Data>(before.frame);
  if (frame == nullptr) return;
  const Flow flow = data.columns->flat();
  heap.change(before.frame,
              before.column.empty()
                  ? with_spread(heap, *frame, flow.marks, nullptr, false)
                  : with_column(heap, *frame, std::string(before.column), flow, site));
}

void set_item(Interpreter& in, Value object, std::span<const Value> subscripts, Value value,
              const Node& site) {
  Heap& heap = in.heap;
  const Keys keys = keys_for(object, subscripts, site);
  if (!is<Data>(keys.object)) {
    if (subscripts.empty()) return;
    set_container_item(
        in, object,
        subscripts.size() == 1 ? subscripts[0] : heap.list({subscripts.begin(), subscripts.end()}),
        value);
    if (!is<Data>(value)) object->varies |= value->varies;
    return;
  }
  Data data = *as<Data>(keys.object);
  // An empty frame or array that is being filled.
  const std::optional<Data> given = data_in(heap, value);
  if (data.shape == Data::Shape::kMadeUp && given && given->shape >= Data::Shape::kOneRow) {
    data.rows = given->rows;
    data.shape = Data::Shape::kRows;
    data.called = given->called;
    data.is_filled_piecewise = keys.rows != nullptr;
  } else if (data.is_filled_piecewise && given && given->shape >= Data::Shape::kOneRow) {
    data.rows = heap.rows.chain(data.rows, given->rows);
  }
  const auto names = texts_in(keys.columns);
  if (names && !data.columns->is_lone()) {
    update(heap, keys.object, with_named(in, data, keys, *names, value, site), site);
    return;
  }
  Marks marks = flow_in(heap, value).marks;
  if (is<Data>(keys.rows) && as<Data>(keys.rows)->mask) marks.add(flow_in(heap, keys.rows).marks);
  update(heap, keys.object,
         with_spread(heap, data, marks, as<Names>(keys.columns),
                     keys.columns == nullptr && !keys.either),
         site);
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
