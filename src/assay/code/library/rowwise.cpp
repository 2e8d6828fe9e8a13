// Operations in which each row's result depends on that row and on the arguments alone.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

Data with_arguments(Interpreter& in, const Data& data, const Call& call) {
  std::vector<Data> operands = data_arguments(in, call);
  if (operands.empty()) return derived(data);
  if (call.name == "sub" || call.name == "subtract" || call.name == "eq") {
    operands[0].is_error |= compare_with_labels(in, operands, call.site);
  }
  return combined(in.heap, operands);
}

// `fillna({"age": df.age.mean()})` touches only the columns that it names.
Data filled(Interpreter& in, const Data& data, const Call& call) {
  const auto method = text_in(call.keyword("method"));
  if (method == "bfill" || method == "backfill") return backfilled(in.heap, data, call);
  const auto* by_column = as<Dict>(call.argument(1, {"value"}));
  if (by_column == nullptr || !by_column->exact || data.columns->is_lone()) {
    return with_arguments(in, data, call);
  }
  Data result = derived(data);
  for (const auto& [key, value] : by_column->entries) {
    const std::string name(text_in(key).value_or(""));
    Flow flow = in.heap.ledger.pick(*data.columns, name);
    flow.add(flow_in(in.heap, value));
    result = with_column(in.heap, result, name, std::move(flow), call.site);
  }
  return result;
}

Data missing_flags(Interpreter& in, const Data& data, const Call& call, bool present) {
  const Mark* column = data.columns->rest.recodes.first(Mark::Kind::kColumn);
  const Print subject = column != nullptr ? print_of(column->name) : call.print;
  Data flags = with_columns(in.heap, data,
                            data.columns->is_lone() ? Columns() : in.heap.ledger.unknown_columns());
  flags.of_missing = true;
  flags.mask = {
      in.heap.rows.cut(
          mix(subject, print_of("missing")),
          {.kind = Cut::Kind::kFilter, .site = &call.site, .subject = subject, .of_missing = true}),
      present ? 1 : 0};
  return flags;
}

// `df.id.isin(train_ids)` holds for the side of the split that `train_ids` is on.
Data membership(Interpreter& in, const Data& data, const Call& call) {
  Data flags = derived(data);
  const std::optional<Data> members = data_in(in.heap, call.argument(1, {"values"}));
  const std::vector<Side> sides =
      members ? sides_apart(members->rows, data.rows) : std::vector<Side>();
  if (!sides.empty()) flags.mask = sides.back();
  flags.keeps_copies_together = members && !members->columns->all_marks().has(Mark::Kind::kCopies);
  return flags;
}

Value where(Interpreter& in, const Data& data, const Call& call) {
  Heap& heap = in.heap;
  if (call.all_arguments().size() > 1) return heap.make(with_arguments(in, data, call));
  const Side side = mask_side(heap, in.as_given(call.argument(0)), call.site);
  Value positions = heap.make(with_flow(heap, narrowed(heap, data, side), {}));
  return call.name == "flatnonzero" ? positions : heap.list({positions});
}

Data dummies(Heap& heap, const Data& data) {
  Columns columns = *data.columns;
  if (columns.is_lone()) return derived(data);
  if (columns.open.empty()) columns.open = heap.ledger.unknown_columns().open;
  for (OpenTable& table : columns.open) table.has_dummies = true;
  return with_columns(heap, data, std::move(columns));
}

Data applied(Interpreter& in, const Data& data, Value function, const Call& call, bool by_row) {
  Data given = derived(data);
  if (by_row && given.shape == Data::Shape::kRows) given.shape = Data::Shape::kOneRow;
  if (by_row && given.is_summary()) given.shape = Data::Shape::kStatistic;
  Call inner = call.with({in.heap.make(given)});
  if (const auto* more = as<List>(call.keyword("args"))) {
    inner.positional.insert(inner.positional.end(), more->items.begin(), more->items.end());
  }
  for (const auto& keyword : call.keywords) {
    if (keyword.first != "axis" && keyword.first != "args") inner.keywords.push_back(keyword);
  }
  const std::optional<Data> result = data_in(in.heap, in.call(function, inner));
  if (result && result->is_summary() && !by_row && call.name != "transform") return *result;
  // Constants that were chosen by tests of the cell.
  Columns columns = data.columns->is_lone() ? *data.columns : Columns();
  if (result && result->shape >= Data::Shape::kOneRow) {
    columns = *result->columns;
  } else if (result) {
    if (!by_row) columns = *without_origins(in.heap, data).columns;
    columns.mark(result->columns->all_marks().without(Mark::Kind::kColumn));
  }
  Data whole = with_columns(in.heap, data, std::move(columns));
  whole.grouped_by = nullptr;
  whole.windowed = false;
  if (result && !by_row && result->shape == Data::Shape::kRows && covers(data.rows, result->rows)) {
    whole.rows = result->rows;
  }
  return whole;
}

Data mapped_by(Interpreter& in, Op op, const Data& data, const Call& call) {
  Value function = call.argument(1, {"func", "arg"});
  if (data.windowed) return statistic_of(in, data, call);
  if (is<Function>(function) || is<Partial>(function) || is<Method>(function) ||
      is<Symbol>(function)) {
    const bool by_row = !data.grouped_by &&
                        (op == Op::kElementwise || (call.name != "transform" &&
                                                    (!data.is_frame || is_along_columns(call, 2))));
    return applied(in, data, function, call, by_row);
  }
  // A lookup table: only what is in it matters, not which rows it was made of.
  return with_marks(in.heap, data, flow_in(in.heap, function).marks.without(Mark::Kind::kColumn));
}

}  // namespace

Data numbered(Heap& heap, const Data& data, const Node& site, std::string name) {
  return with_mark(heap, data,
                   heap.ledger.add({.kind = Mark::Kind::kVocabulary,
                                    .site = &site,
                                    .name = std::move(name),
                                    .rows = data.rows}));
}

Value rowwise_call(Interpreter& in, Op op, const Call& call) {
  Heap& heap = in.heap;
  Value first = call.argument(0);
  if (is<Names>(first) || (op <= Op::kToArray && is<Number>(first))) {
    return heap.make(first->content);
  }
  if (op <= Op::kToArray && is<List>(first) && texts_in(first) && !as<List>(first)->items.empty()) {
    return first;
  }
  Data data = subject_of(in, call);
  switch (op) {
    case Op::kToArray:
    case Op::kKeep: {
      Data kept = derived(data);
      kept.is_frame &= op == Op::kKeep;
      kept.is_list = call.name.ends_with("list");
      kept.mask = data.mask;
      return heap.make(kept);
    }
    case Op::kCombine:
      return heap.make(with_arguments(in, data, call));
    case Op::kObscure:
      return heap.make(blurred(heap, data));
    case Op::kIsMissing:
    case Op::kIsPresent:
      return heap.make(missing_flags(in, data, call, op == Op::kIsPresent));
    case Op::kIsIn:
      return heap.make(membership(in, data, call));
    case Op::kWhere:
      return where(in, data, call);
    case Op::kToDate:
      return heap.make(
          with_mark(heap, data, heap.ledger.add({.kind = Mark::Kind::kDate, .site = &call.site})));
    case Op::kDummies:
      return heap.make(dummies(heap, data));
    case Op::kFactorize:
      return heap.list(
          {heap.make(numbered(heap, data, call.site, "factorize")), heap.make(summary(heap, {}))});
    case Op::kFill:
      return heap.make(filled(in, data, call));
    case Op::kPipe: {
      Call inner = call;
      if (inner.positional.size() < 2) return in.unknown();
      inner.positional.erase(inner.positional.begin() + 1);
      return in.call(call.positional[1], inner);
    }
    case Op::kSort:
      data.shuffled_at = nullptr;
      data.is_in_time |= std::ranges::any_of(
          texts_in(call.argument(1, {"by"})).value_or(std::vector<std::string>()), names_a_time);
      return heap.make(derived(data));
    default:
      return heap.make(mapped_by(in, op, data, call));
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
