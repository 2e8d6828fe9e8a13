// Operations that reach into earlier or later rows.

#include <algorithm>
#include <cmath>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

bool is_negative(const Object* periods) {
  if (const auto* number = as<Number>(periods)) {
    return number->value ? *number->value < 0 : number->negated;
  }
  return is<Data>(periods) && as<Data>(periods)->negated;
}

Data reaching(Heap& heap, const Data& data, Mark::Kind kind, const Call& call, double lead = 0) {
  Data result = with_mark(
      heap, data,
      heap.ledger.add(
          {.kind = kind, .site = &call.site, .name = std::string(call.name), .lead = lead}));
  result.grouped_by = nullptr;
  return result;
}

Data shifted(Heap& heap, const Data& data, const Call& call) {
  Value periods = call.argument(1, {"periods", "shift"});
  if (number_in(periods) == 0 || is_along_columns(call, Call::kByNameOnly)) return derived(data);
  const double lag = periods == nullptr ? 1 : number_in(periods).value_or(0);
  const Data moved = without_origins(heap, data);
  if (is_negative(periods)) return reaching(heap, moved, Mark::Kind::kLaterRows, call, -lag);
  // A lag of the label is how a past label is used: it undoes a lead of as many rows.
  Columns columns = *moved.columns;
  columns.keep_marks([&](const Mark& mark) {
    return mark.kind != Mark::Kind::kLaterRows || (lag > 0 && mark.lead > lag);
  });
  return reaching(heap, with_columns(heap, moved, std::move(columns)), Mark::Kind::kEarlierRows,
                  call);
}

Data differenced(Heap& heap, const Data& data, const Call& call) {
  if (is_along_columns(call, call.name == "cumsum" ? 1 : 2)) return derived(data);
  Columns columns = *data.columns;
  columns.each_flow([](Flow& flow) { flow.recodes = {}; });
  if (!columns.open.empty()) columns.open = heap.ledger.unknown_columns().open;
  const bool is_ahead = call.name != "cumsum" && is_negative(call.argument(1, {"periods"}));
  return reaching(heap, with_columns(heap, data, std::move(columns)),
                  is_ahead ? Mark::Kind::kLaterRows : Mark::Kind::kEarlierRows, call,
                  -number_in(call.argument(1, {"periods"})).value_or(0));
}

Data windows(Heap& heap, const Data& data, const Call& call) {
  const bool is_centred =
      truth_of(call.name == "rolling" ? call.argument(3, {"center"}) : nullptr).value_or(false);
  const bool leaves_own_row_out =
      text_in(call.keyword("closed")) == "left" || text_in(call.keyword("closed")) == "neither";
  Data result =
      reaching(heap, leaves_own_row_out || is_centred ? without_origins(heap, data) : data,
               is_centred ? Mark::Kind::kLaterRows : Mark::Kind::kEarlierRows, call,
               std::floor((number_in(call.argument(1, {"window"})).value_or(1) - 1) / 2));
  result.windowed = true;
  return result;
}

Data interpolated(Heap& heap, const Data& data, const Call& call) {
  const auto method = text_in(call.argument(call.name == "interpolate" ? 1 : 2, {"method"}));
  const bool goes_back = method == "bfill" || method == "backfill" || method == "nearest";
  const bool draws_lines = call.name == "interpolate" && method != "pad" && method != "ffill";
  return goes_back || (draws_lines && data.is_in_time) ? backfilled(heap, data, call)
                                                       : derived(data);
}

}  // namespace

Data backfilled(Heap& heap, const Data& data, const Call& call) {
  if (is_along_columns(call, Call::kByNameOnly)) return derived(data);
  return reaching(heap, data, Mark::Kind::kBackfill, call);
}

Value time_call(Interpreter& in, Op op, const Call& call) {
  Heap& heap = in.heap;
  Data data = subject_of(in, call);
  if (data.shape == Data::Shape::kOneRow || data.shape == Data::Shape::kStatistic) {
    return heap.make(derived(data));
  }
  switch (op) {
    case Op::kShift:
      return heap.make(shifted(heap, data, call));
    case Op::kDifference:
      return heap.make(differenced(heap, data, call));
    case Op::kRolling:
      return heap.make(windows(heap, data, call));
    case Op::kBackfill:
      return heap.make(backfilled(heap, data, call));
    case Op::kInterpolate:
      return heap.make(interpolated(heap, data, call));
    case Op::kSmooth:
      // Of a table, it smooths along each row.
      return heap.make(data.columns->is_lone() && (call.name != "convolve" ||
                                                   text_in(call.argument(2, {"mode"})) == "same")
                           ? backfilled(heap, data, call)
                           : derived(data));
    case Op::kSlidingWindows:
      return heap.make(reaching(heap, blurred(heap, without_origins(heap, data)),
                                Mark::Kind::kEarlierRows, call));
    case Op::kByPeriod:
      data.is_in_time = true;
      // Each period's statistic is of that period's rows alone.
      data.windowed = true;
      return heap.make(derived(data));
    default:
      data.grouped_by = nullptr;
      if (call.name == "cumsum") return heap.make(differenced(heap, data, call));
      return heap.make(without_origins(heap, data));
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
