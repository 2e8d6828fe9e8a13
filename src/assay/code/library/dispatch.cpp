// From a call's name to its effect.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

Value carry_out(Interpreter& in, Op op, const Call& call) {
  if (is_class(op)) return construct(in, op, call);
  if (op >= Op::kFit) return estimator_call(in, op, call);
  if (op >= Op::kMetric) return scoring_call(in, op, call);
  if (op >= Op::kSample) return splitting_call(in, op, call);
  if (op >= Op::kConcat) return joining_call(in, op, call);
  if (op >= Op::kShift) return time_call(in, op, call);
  if (op >= Op::kStatistic) return statistic_call(in, op, call);
  if (op >= Op::kDrop) return column_call(in, op, call);
  if (op >= Op::kKeep) return rowwise_call(in, op, call);
  if (op >= Op::kReadTable) return source_call(in, op, call);
  return builtin_call(in, op, call);
}

bool is_callback(Value value) {
  const auto* method = as<Method>(value);
  return is<Function>(value) || (method != nullptr && method->function != nullptr);
}

// `rng.permutation(n)`: the receiver is only a generator of random numbers.
bool ignores_receiver(Op op, const Call& call) {
  if (op == Op::kShuffleInPlace) {
    return call.positional.size() > 1 && !number_in(call.positional[1]);
  }
  return op == Op::kRandom || op == Op::kPermutation || call.name == "choice";
}

Value data_method(Interpreter& in, const Call& call) {
  Value receiver = call.positional[0];
  const std::optional<Op> op = data_method_op(call.name);
  if (!op) return call_unknown(in, call);
  if (ignores_receiver(*op, call)) {
    Call plain = call;
    plain.positional.erase(plain.positional.begin());
    return carry_out(in, *op, plain);
  }
  Value result = carry_out(in, *op == Op::kShuffleInPlace ? Op::kShuffle : *op, call);
  if (call.is_set("inplace") && is<Data>(result) && is<Data>(receiver)) {
    update(in.heap, receiver, Data(*as<Data>(result)), call.site);
    return nullptr;
  }
  return result;
}

}  // namespace

Data subject_of(Interpreter& in, const Call& call) {
  Value first = call.argument(0, {"data", "X", "x", "a", "arg", "object", "left"});
  return as_data(in.heap, in.as_given(first));
}

std::vector<Data> data_arguments(Interpreter& in, const Call& call) {
  std::vector<Data> found;
  for (Value argument : call.all_arguments()) {
    if (is<Symbol>(argument)) continue;
    if (auto data = data_in(in.heap, argument)) found.push_back(std::move(*data));
  }
  return found;
}

bool is_along_columns(const Call& call, size_t position) {
  Value axis = call.argument(position, {"axis", "dim"});
  if (const auto* axes = as<List>(axis); axes && !axes->items.empty()) axis = axes->items[0];
  return number_in(axis).value_or(0) != 0 || text_in(axis) == "columns";
}

bool fits_its_receiver(std::string_view method) {
  const std::optional<Op> op = estimator_method_op(method);
  return op >= Op::kFit && op <= Op::kFitResample && method != "search";
}

Value call_library(Interpreter& in, std::string_view path, Call call) {
  call.name = path.substr(path.rfind('.') + 1);
  const std::optional<Op> op = function_op(path);
  if (!op && !is_known_library(path) && !data_arguments(in, call).empty()) {
    in.note_unseen_function(path, call.site);
  }
  return in.as_given(op ? carry_out(in, *op, call) : call_unknown(in, call));
}

Value call_library_method(Interpreter& in, const Call& call) {
  Value receiver = call.positional[0];
  if (Value result = container_method(in, call)) return result;
  const std::optional<Op> op = estimator_method_op(call.name);
  if (!is<Estimator>(receiver) && !is<None>(receiver) && fits_its_receiver(call.name)) {
    in.heap.change(receiver, Estimator{.role = Op::kOtherEstimator,
                                       .made_at = &call.site,
                                       .settings = in.heap.print(receiver),
                                       .settings_vary = receiver->varies});
  }
  if (is<Estimator>(receiver)) return op ? estimator_call(in, *op, call) : in.unknown(call.print);
  if (call.name.starts_with("suggest_")) {
    Value setting = in.heap.number(std::nullopt);
    setting->varies = in.present_variation();
    return setting;
  }
  // A splitter or a fitted transformer of which we saw nothing else.
  const bool is_given_rows =
      is<Data>(call.argument(1)) && as<Data>(call.argument(1))->shape == Data::Shape::kRows;
  if (is_given_rows && op == Op::kSplit) return estimator_call(in, *op, call);
  if (is_given_rows && (op == Op::kApplyFitted || op == Op::kInvert)) {
    return in.heap.make(derived(*as<Data>(call.argument(1))));
  }
  if (is_given_rows && op == Op::kPredict) {
    return in.heap.make(with_flow(in.heap, *as<Data>(call.argument(1)), {}));
  }
  return data_method(in, call);
}

Value call_estimator(Interpreter& in, Value estimator, const Call& call) {
  const Estimator& layer = *as<Estimator>(estimator);
  if (layer.role == Op::kLoss) return loss_of(in, call);
  if (layer.role == Op::kTorchNetwork) return forward(in, estimator, call);
  return in.call_method(estimator, layer.fit ? "predict" : "transform", call);
}

Value call_unknown(Interpreter& in, const Call& call) {
  const std::vector<Value> arguments = call.all_arguments();
  std::vector<Data> given = data_arguments(in, call);
  if (given.size() >= 2 && names_a_metric(call.name)) {
    if (Value score = score_predictions(in, call)) return score;
  }
  if (!call.name.starts_with("assert")) compare_with_labels(in, given, call.site);
  if (given.empty() || std::ranges::any_of(arguments, is_callback)) return in.unknown(call.print);
  // Of the other arguments, only statistics are likely to end up in the result.
  const Data first = greatest(given);
  List tables;
  std::vector<Data> operands{first};
  for (const Data& one : given) {
    if (one.shape == Data::Shape::kRows) tables.items.push_back(in.heap.make(one));
    if (one.shape == Data::Shape::kStatistic && first.shape == one.shape) operands.push_back(one);
  }
  Data result = combined(in.heap, operands);
  if (result.is_summary()) return in.heap.make(result);
  const auto has_other_rows = [&](Value table) { return as<Data>(table)->rows != first.rows; };
  const bool keeps_rows =
      result.shape == Data::Shape::kOneRow ||
      (result.columns->is_lone() && std::ranges::none_of(tables.items, has_other_rows));
  result = blurred(in.heap, result);
  result.is_frame = false;
  if (!keeps_rows) result = some_rows(in.heap, result, call.print, call.site, call.varies);
  if (tables.items.size() > 1) result.arguments = in.heap.make(std::move(tables));
  return in.heap.make(result);
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
