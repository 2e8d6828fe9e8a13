// Putting tables together.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

// Two columns of the same rows, one above the other, are not copies of each other.
bool repeats_rows(const Data& first, const Data& second) {
  if (first.shape != Data::Shape::kRows || second.shape != Data::Shape::kRows) return false;
  const Marks& one = first.columns->rest.recodes;
  const Marks& other = second.columns->rest.recodes;
  if (!one.empty() && !other.empty() && one.shared_with(other).empty()) return false;
  return covers(first.rows, second.rows) || covers(second.rows, first.rows);
}

// The usual way to lag without `shift`: a copy of the table, whose dates were moved, is merged in.
bool has_moved_time(Heap& heap, const Data& table, const Data& other, const Call& call) {
  const auto keys = texts_in(call.keyword("on")).value_or(std::vector<std::string>());
  return (table.is_summary() || overlap(table.rows, other.rows)) &&
         std::ranges::any_of(keys, [&](const std::string& key) {
           const Mark* own = heap.ledger.pick(*table.columns, key).recodes.last();
           return names_a_time(key) && own != nullptr && own->site != nullptr &&
                  !other.columns->all_marks().has(own);
         });
}

Data merged(Interpreter& in, const Call& call) {
  const std::optional<Data> left = data_in(in.heap, call.argument(0, {"left"}));
  std::optional<Data> right = data_in(in.heap, call.argument(1, {"right", "other"}));
  if (!left || !right) return subject_of(in, call);
  if (has_moved_time(in.heap, *right, *left, call)) {
    Columns past = *without_origins(in.heap, *right).columns;
    past.unmark(Mark::Kind::kStatistic);
    right = with_columns(in.heap, *right, std::move(past));
  }
  const auto direction = text_in(call.keyword("direction"));
  if (direction == "forward" || direction == "nearest") right = backfilled(in.heap, *right, call);
  Data both = side_by_side(in.heap, std::vector{*left, *right});
  const Data& table = right->is_summary() ? *right : *left;
  // An inner join keeps only the rows that match, and an indicator is there to pick the others.
  const bool is_inner =
      text_in(call.keyword("how")).value_or(call.name == "merge" ? "inner" : "") == "inner";
  if (!table.is_summary() && (is_inner || call.keyword("indicator")))
    return some_rows(in.heap, both, call.print, call.site);
  if (!table.is_summary() || both.is_summary()) return both;
  // The summary's columns have no names that we know, and the frame's own are untouched by it.
  const Data& frame = right->is_summary() ? *left : *right;
  Columns columns = *frame.columns;
  columns.rest.marks.add(table.columns->all_marks().doubtful());
  columns.add_unnamed({table.columns->all_marks().without(Mark::Kind::kColumn)});
  for (const NamedFlow& column : table.columns->named) {
    if (!columns.find(column.name)) {
      columns.set(column.name, {column.flow.marks.without(Mark::Kind::kColumn)});
    }
  }
  const Data extended = with_columns(in.heap, frame, std::move(columns));
  return is_inner && call.keyword("how") ? some_rows(in.heap, extended, call.print, call.site)
                                         : extended;
}

}  // namespace

Data with_copies(Heap& heap, const Data& data, Rows copied, const Call& call) {
  return with_mark(heap, data,
                   heap.ledger.add({.kind = Mark::Kind::kCopies,
                                    .site = &call.site,
                                    .name = std::string(call.name),
                                    .rows = copied}));
}

Data concatenated(Interpreter& in, const List& items, bool along_columns, const Call& call) {
  std::vector<Data> parts;
  for (Value item : items.items) {
    if (auto part = data_in(in.heap, item)) parts.push_back(std::move(*part));
  }
  if (parts.empty()) return new_source(in.heap, in.heap.unique(), Data::Shape::kMadeUp);
  if (along_columns) return side_by_side(in.heap, parts);
  Data whole = stacked(in.heap, parts);
  in.heap.spend(parts.size() * parts.size() / 4);
  for (auto second = parts.begin(); items.exact && second != parts.end(); ++second) {
    const auto first = std::find_if(parts.begin(), second,
                                    [&](const Data& one) { return repeats_rows(one, *second); });
    // Copies that were made before have their own line.
    if (first == second || (whole.columns->all_marks().has(Mark::Kind::kCopies))) continue;
    return with_copies(in.heap, whole,
                       covers(first->rows, second->rows) ? second->rows : first->rows, call);
  }
  return whole;
}

Value joining_call(Interpreter& in, Op op, const Call& call) {
  if (op == Op::kMerge) return in.heap.make(merged(in, call));
  if (op == Op::kRepeat) {
    const Data data = subject_of(in, call);
    const bool adds_rows = data.shape == Data::Shape::kRows && !is_along_columns(call, 2);
    return in.heap.make(adds_rows ? with_copies(in.heap, data, data.rows, call) : derived(data));
  }
  if (op == Op::kAppend) {
    const List parts{{in.as_given(call.argument(0, {"arr"})),
                      in.as_given(call.argument(1, {"other", "values"}))}};
    return in.heap.make(concatenated(in, parts, is_along_columns(call, 2), call));
  }
  Value given = in.as_given(call.argument(0, {"objs", "tup", "blocks"}));
  const List parts = is<Dict>(given) ? *as<List>(in.call_method(given, "values", {call.site}))
                                     : library_items(in, given, call.site);
  if (is<Data>(given)) return in.heap.make(derived(*as<Data>(given)));
  bool along_columns = op == Op::kStackColumns || (op == Op::kConcat && is_along_columns(call, 1));
  // hstack puts arrays of one dimension end to end.
  if (call.name == "hstack" && parts.items.size() > 1 && is<Data>(parts.items[0]) &&
      is<Data>(parts.items[1])) {
    const Data& first = *as<Data>(parts.items[0]);
    const Data& second = *as<Data>(parts.items[1]);
    along_columns = first.columns != second.columns &&
                    first.columns->rest.recodes.shared_with(second.columns->rest.recodes).empty();
  }
  return in.heap.make(concatenated(in, parts, along_columns, call));
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
