// Attributes of data and of estimators.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> options) {
  return std::ranges::count(options, name) != 0;
}

Value index_of(Heap& heap, const Data& data) {
  if (data.is_summary()) return heap.make(derived(data));
  const Marks marks = data.columns->all_marks();
  Data index = with_flow(heap, data,
                         {marks.where([](const Mark& mark) { return mark.through.has_value(); })});
  // Comparisons of the index are with the same thing, whichever way it is reached.
  Value value = heap.make(index);
  value->print = mix(print_of(data.rows), data.order);
  return value;
}

// `column.astype("category").cat.codes`
bool has_own_categories(const Node& codes) {
  if (codes[0].kind != Syntax::kAttribute) return false;
  const Node& call = codes[0][0];
  return call.kind == Syntax::kCall && call.children.size() == 2 && call[1].text == "category";
}

Value data_attribute(Interpreter& in, Value object, const Node& attribute) {
  Heap& heap = in.heap;
  const Data data = *as<Data>(object);
  const std::string_view name = attribute.text;
  if (is_one_of(name, {"loc", "iloc", "ix", "at", "iat"})) return heap.make(Method{object, name});
  if (name == "shape") return heap.list({length_of(heap, data.rows), heap.number(std::nullopt)});
  if (name == "size" || name == "ndim") return length_of(heap, data.rows);
  if (name == "index") return index_of(heap, data);
  if (name == "dtypes" || name == "dtype" || name == "empty") return heap.make(summary(heap, {}));
  if (name == "columns") {
    return heap.make(data.is_summary() ? Names{.marks = data.columns->all_marks()}
                                       : Names{data.columns});
  }
  if (name == "codes" && has_own_categories(attribute))
    return heap.make(numbered(heap, data, attribute, "cat.codes"));
  if (name == "str") return heap.make(without_origins(heap, data));
  // Rows and columns may have changed places, and with them what was picked of either.
  if (name == "T" && !data.columns->is_lone()) {
    return heap.make(some_rows(heap, data, heap.print(object), attribute));
  }
  if (is_one_of(name, {"values", "T", "A", "dt", "cat", "codes"})) {
    Data same = derived(data);
    same.is_frame = false;
    same.mask = data.mask;
    return heap.make(same);
  }
  const std::array key{heap.text(name)};
  return get_item(in, object, key, attribute);
}

Value search_attribute(Interpreter& in, const Estimator& search, std::string_view name) {
  if (name == "best_estimator_" && search.best != nullptr) return search.best;
  if (name == "best_params_" && search.tuned_on) {
    return in.heap.make(summary(in.heap, Marks(search.tuned_on)));
  }
  if (!name.starts_with("best_score") || !search.search) return nullptr;
  Trial shown = in.trace.trials[*search.search];
  shown.use = Trial::Use::kScored;
  in.add_trial(std::move(shown));
  return in.heap.make(summary(in.heap, {}));
}

Value estimator_attribute(Interpreter& in, Value object, const Node& attribute) {
  const Estimator estimator = *as<Estimator>(object);
  const std::string_view name = attribute.text;
  if (estimator_method_op(name)) return in.heap.make(Method{object, name});
  if (Value found = search_attribute(in, estimator, name)) return found;
  if (name == "named_steps" || name == "named_transformers_") return object;
  if (estimator.learned == nullptr ||
      is_one_of(name, {"classes_", "history", "best_iteration", "best_iteration_"})) {
    return in.heap.make(summary(in.heap, {}));
  }
  if (is_one_of(name, {"labels_", "embedding_"})) {
    return in.heap.make(
        Data{estimator.learned->rows, in.heap.share({.rest = {Marks(estimator.learned)}})});
  }
  return in.heap.make(summary(in.heap, Marks(estimator.learned)));
}

}  // namespace

Value get_library_attribute(Interpreter& in, Value object, const Node& attribute) {
  if (is<Data>(object)) return data_attribute(in, object, attribute);
  if (is<Estimator>(object)) return estimator_attribute(in, object, attribute);
  if (const auto* names = as<Names>(object)) {
    return attribute.text == "values" ? object : in.heap.make(Names{.marks = names->marks});
  }
  if (is<List>(object) || is<Dict>(object)) return in.heap.make(Method{object, attribute.text});
  return in.heap.number(std::nullopt);
}

void set_library_attribute(Interpreter& in, Value object, const Node& attribute, Value value) {
  if (const auto* estimator = as<Estimator>(object)) {
    Estimator changed = *estimator;
    configure(in, changed, {}, {.site = attribute, .keywords = {{attribute.text, value}}});
    in.heap.change(object, std::move(changed));
  }
  const auto* data = as<Data>(object);
  if (data == nullptr || attribute.text == "index" || attribute.text == "name") return;
  if (attribute.text != "columns") {
    const std::array key{in.heap.text(attribute.text)};
    set_item(in, object, key, value, attribute);
  } else if (!is<Names>(value) || !as<Names>(value)->of) {
    in.heap.change(object, blurred(in.heap, *data));
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
