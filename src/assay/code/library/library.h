#pragma once

// What the interpreter asks of values that the script did not define.

#include "assay/code/flow/interpreter.h"

namespace assay::code {

// dispatch.cpp
Value call_library(Interpreter& in, std::string_view path, Call call);
Value call_library_method(Interpreter& in, const Call& call);
Value call_unknown(Interpreter& in, const Call& call);
// Whatever has such a method is an estimator, wherever it came from.
bool fits_its_receiver(std::string_view method);

// An object of a library is called.
Value call_estimator(Interpreter& in, Value estimator, const Call& call);

// attributes.cpp
Value get_library_attribute(Interpreter& in, Value object, const Node& attribute);
void set_library_attribute(Interpreter& in, Value object, const Node& attribute, Value value);

// indexing.cpp and storing.cpp
Value get_item(Interpreter& in, Value object, std::span<const Value> keys, const Node& site);
void set_item(Interpreter& in, Value object, std::span<const Value> subscripts, Value value,
              const Node& site);

// operators.cpp. `right` is null for a unary one.
Value apply_operator(Interpreter& in, const Node& operation, Value left, Value right);
Value joined_text(Heap& heap, std::span<const Value> pieces);

// iteration.cpp
List library_items(Interpreter& in, Value iterable, const Node& site);
Value as_loop_variable(Interpreter& in, Value item, bool has_others);

// containers.cpp
Value dict_of_pairs(Heap& heap, const List& pairs);
Names without_names(Heap& heap, const Names& names, Value unwanted);

// torch.cpp
Value forward(Interpreter& in, Value network, const Call& call);

// scoring.cpp. The call's arguments are labels and predictions.
Value score_predictions(Interpreter& in, const Call& call);

}  // namespace assay::code
