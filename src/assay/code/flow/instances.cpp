// Instances of the script's own classes, and what they have from a library's.

#include <algorithm>

#include "assay/code/flow/interpreter.h"
#include "assay/code/library/library.h"

// NOLINTBEGIN(misc-no-recursion): `evaluate` bounds the depth.
namespace assay::code {

Value Interpreter::instantiate(Value type, const Call& call) {
  Scope* scope = heap.scope(nullptr);
  scope->bases.push_back(type);
  Value instance = heap.make(Namespace{Namespace::Kind::kInstance, scope});
  if (member(type, "__init__")) {
    call_method(instance, "__init__", call);
    return instance;
  }
  // A dataclass or a named tuple.
  const auto fields =
      texts_in(member(type, "__annotations__")).value_or(std::vector<std::string>());
  for (size_t at = 0; at < std::min(fields.size(), call.positional.size()); ++at) {
    heap.set_variable(*scope, heap.keep(fields[at]), call.positional[at]);
  }
  for (const auto& [name, value] : call.keywords) heap.set_variable(*scope, name, value);
  if (member(type, "__post_init__")) call_method(instance, "__post_init__", {call.site});
  return instance;
}

Value Interpreter::call_instance(Value instance, const Call& call) {
  if (member(instance, "__call__")) return call_method(instance, "__call__", call);
  if (!member(instance, "forward")) return call_unknown(*this, call);
  Value network = library_part(instance);
  if (!is<Estimator>(network)) {
    heap.change(network, Estimator{.role = Op::kTorchNetwork,
                                   .name = "Module",
                                   .settings = heap.print(instance),
                                   .cuts_before = heap.rows.cut_count()});
  }
  return forward(*this, network, call);
}

// A class that does its own arithmetic is a model as a whole. One that wraps a library's is not.
Value Interpreter::call_own_model(Value instance, Value method, const Call& call) {
  const size_t fits = trace.fits.size();
  const size_t trials = trace.trials.size();
  Value result = this->call(bound(instance, method), call);
  if (frame_.self == instance) return result;
  Value whole = library_part(instance);
  if (call.name == "fit") {
    if (trace.fits.size() == fits || !member(instance, "predict")) call_method(whole, "fit", call);
    return result;
  }
  return trace.trials.size() == trials && is<Estimator>(whole) ? call_method(whole, call.name, call)
                                                               : result;
}

// What the script's own class has from a library's.
Value Interpreter::call_inherited(Value instance, std::string_view name, Call call) {
  if (name == "fit_transform" && member(instance, "transform")) {
    call_method(instance, "fit", call);
    return call_method(instance, "transform", call.with({as_given(call.argument(0, {"X"}))}));
  }
  if (name == "score" && member(instance, "predict")) {
    Value predicted =
        call_method(instance, "predict", call.with({as_given(call.argument(0, {"X"}))}));
    return score_predictions(*this, call.with({as_given(call.argument(1, {"y"})), predicted}));
  }
  if (estimator_method_op(name) == Op::kItself || name == "eval") return instance;
  return call_method(library_part(instance), name, std::move(call));
}

Value Interpreter::library_part(Value instance) {
  constexpr std::string_view kName = "__library_part__";
  if (Value found = member(instance, kName)) return found;
  Value part = unknown(heap.print(instance));
  part->varies = instance->varies;
  heap.set_variable(*as<Namespace>(instance)->scope, kName, part);
  return part;
}

Value Interpreter::call_super(std::string_view name, const Call& call) {
  if (!frame_.function || !frame_.function->owner || !is<Namespace>(frame_.self)) return unknown();
  for (Value base : as<Namespace>(frame_.function->owner)->scope->bases) {
    Value found = member(base, name);
    if (is<Function>(found)) return call_function(found, frame_.self, call);
  }
  return call_method(library_part(frame_.self), name, call);
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
