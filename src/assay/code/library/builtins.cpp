// Python's own functions.

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

Value length(Interpreter& in, Value value) {
  if (const auto* list = as<List>(value); list && list->exact) {
    return in.heap.number(static_cast<double>(list->items.size()));
  }
  const auto* data = as<Data>(value);
  return data == nullptr ? in.heap.number(std::nullopt) : length_of(in.heap, data->rows);
}

Value range(Interpreter& in, const Call& call) {
  // Longer ranges are not worth unrolling: they are sweeps, or go through rows.
  constexpr double kLongest = 6;
  const size_t count = call.positional.size();
  const auto start = count > 1 ? number_in(call.argument(0)) : 0.0;
  const auto stop = number_in(call.argument(count > 1 ? 1 : 0));
  const auto step = count > 2 ? number_in(call.argument(2)) : 1.0;
  const double steps = start && stop && step ? std::ceil((*stop - *start) / *step) : NAN;
  const bool is_short = steps >= 0 && steps <= kLongest;
  if (!is_short || !start || !step) {
    return in.heap.make(List{{in.heap.make(Number{.is_scaled = step != 1.0})}, false});
  }
  List numbers;
  for (int at = 0; at < static_cast<int>(steps); ++at) {
    numbers.items.push_back(in.heap.number(*start + (at * *step)));
  }
  return in.heap.make(std::move(numbers));
}

Value zipped(Interpreter& in, std::span<const List> sequences) {
  List tuples;
  size_t count = SIZE_MAX;
  size_t longest = 0;
  for (const List& sequence : sequences) {
    if (sequence.exact || sequence.items.empty()) count = std::min(count, sequence.items.size());
    longest = std::max(longest, sequence.items.size());
  }
  tuples.exact = count != SIZE_MAX;
  for (size_t at = 0; at < std::min(count, longest); ++at) {
    std::vector<Value> tuple;
    for (const List& sequence : sequences) {
      tuple.push_back(sequence.items[at % sequence.items.size()]);
    }
    tuples.items.push_back(in.heap.list(std::move(tuple)));
  }
  return in.heap.make(std::move(tuples));
}

Value zip(Interpreter& in, Op op, const Call& call) {
  std::vector<List> sequences;
  for (Value argument : call.positional) {
    sequences.push_back(library_items(in, argument, call.site));
    if (op == Op::kProduct) sequences.back().exact = false;
    if (op == Op::kEnumerate) break;
  }
  if (op == Op::kEnumerate && !sequences.empty()) {
    List counts{.exact = sequences[0].exact};
    const bool from_zero = counts.exact && call.all_arguments().size() == 1;
    for (size_t at = 0; at < sequences[0].items.size(); ++at) {
      counts.items.push_back(in.heap.number(from_zero ? std::optional<double>(at) : std::nullopt));
    }
    sequences.insert(sequences.begin(), counts);
  }
  return zipped(in, sequences);
}

Value sequence(Interpreter& in, const Call& call) {
  Value source = call.argument(0);
  if (source == nullptr) return in.heap.list({});
  call_key(in, call);
  if (const auto* data = as<Data>(source); data && !data->is_frame) {
    Data listed = derived(*data);
    listed.is_list = true;
    listed.is_distinct |= call.name == "set";
    return in.heap.make(listed);
  }
  if (const auto* frame = as<Data>(source)) return in.heap.make(Names{frame->columns});
  if (is<Names>(source)) return in.heap.make(source->content);
  List items = library_items(in, source, call.site);
  if (call.name == "reversed") std::ranges::reverse(items.items);
  return in.heap.make(std::move(items));
}

Value dictionary(Interpreter& in, const Call& call) {
  Value source = call.name == "defaultdict" ? nullptr : call.argument(0);
  if (const auto* data = as<Data>(source)) return in.heap.make(derived(*data));
  List pairs{.exact = !call.has_more};
  if (source != nullptr) {
    pairs = library_items(
        in, is<Dict>(source) ? in.call_method(source, "items", {call.site}) : source, call.site);
  }
  for (const auto& [name, value] : call.keywords) {
    pairs.items.push_back(in.heap.list({in.heap.text(name), value}));
  }
  return dict_of_pairs(in.heap, pairs);
}

Value scalar(Interpreter& in, const Call& call) {
  Value value = call.argument(0);
  if (const auto* data = as<Data>(value)) return in.heap.make(derived(*data));
  const auto* number = as<Number>(value);
  if (number == nullptr) return in.heap.number(std::nullopt);
  if (number->value && call.name == "int") return in.heap.number(std::trunc(*number->value));
  Number rounded = *number;
  rounded.value.reset();
  return in.heap.make(rounded);
}

Value text(Interpreter& in, const Call& call) {
  if (const auto* data = as<Data>(call.argument(0)); data && data->shape == Data::Shape::kOneRow) {
    return in.heap.make(without_origins(in.heap, *data));
  }
  return call.name == "str" ? joined_text(in.heap, call.positional) : in.heap.text(std::nullopt);
}

Value mapped(Interpreter& in, const Call& call) {
  List results = in.items_of(in.as_given(call.argument(1)), call.site);
  for (Value& item : results.items) {
    item = in.call(in.as_given(call.argument(0)), call.with({item}));
  }
  return in.heap.make(std::move(results));
}

// Each call takes other rows from a stream. A splitter's folds have their own sides.
Value next(Interpreter& in, const Call& call) {
  const List items = library_items(in, in.as_given(call.argument(0)), call.site);
  if (items.items.empty()) return in.unknown();
  const Print turn = in.heap.unique();
  const auto taken = [&](Value item) {
    const auto* data = as<Data>(item);
    const bool is_new = data != nullptr && !is<Folds>(call.argument(0)) && !items.exact;
    return is_new ? in.heap.make(some_rows(in.heap, *data, turn, call.site)) : item;
  };
  if (!is<List>(items.items[0])) return taken(items.items[0]);
  List tuple = *as<List>(items.items[0]);
  std::ranges::transform(tuple.items, tuple.items.begin(), taken);
  return in.heap.make(std::move(tuple));
}

Value has_attribute(Interpreter& in, const Call& call) {
  const auto name = text_in(call.argument(1));
  if (!name || !is<Namespace>(call.argument(0))) return in.heap.number(std::nullopt);
  return in.heap.number(member(call.argument(0), *name) == nullptr ? 0 : 1);
}

Value save(Interpreter& in, const Call& call) {
  const bool path_is_first = call.name == "save";
  Value path = call.argument(path_is_first ? 0 : 1, {"path_or_buf", "path", "filename"});
  Value content = call.argument(path_is_first ? 1 : 0);
  if (path != nullptr && content != nullptr && !path->varies) {
    in.files[in.heap.print(path)] = clone_of(in.heap, content);
  }
  return nullptr;
}

Value attribute_by_name(Interpreter& in, const Call& call) {
  const auto name = text_in(call.argument(1));
  Value object = call.argument(0);
  if (!name || object == nullptr) return in.unknown(call.print);
  if (const auto* symbol = as<Symbol>(object)) {
    return in.heap.make(Symbol{in.heap.keep(submodule(symbol->path, *name))});
  }
  Value found = member(object, *name);
  if (found == nullptr && is<Namespace>(object) && call.positional.size() > 2) {
    return call.positional[2];
  }
  return found != nullptr && !is<Function>(found) ? found : in.heap.make(Method{object, *name});
}

Value tune(Interpreter& in, const Call& call) {
  for (Value argument : call.all_arguments()) {
    if (is<Function>(argument) || is<Partial>(argument) || is<Method>(argument) ||
        is<Namespace>(argument)) {
      in.call_as_tuner(argument, call.site);
    }
  }
  return in.heap.make(Dict{.exact = false});
}

}  // namespace

Value length_of(Heap& heap, Rows rows) {
  Value length = heap.make(Number{.length_of = rows});
  length->print = print_of(rows);
  return length;
}

void call_key(Interpreter& in, const Call& call) {
  Value key = call.keyword("key");
  if (is<Function>(key) && call.argument(0) != nullptr)
    in.call_as_tuner(key, call.site, call.argument(0));
}

Value builtin_call(Interpreter& in, Op op, const Call& call) {
  switch (op) {
    case Op::kLength:
      return length(in, call.argument(0));
    case Op::kRange:
      return range(in, call);
    case Op::kEnumerate:
    case Op::kZip:
    case Op::kProduct:
      return zip(in, op, call);
    case Op::kSequence:
      return sequence(in, call);
    case Op::kDictionary:
      return dictionary(in, call);
    case Op::kScalar:
      return scalar(in, call);
    case Op::kText:
      return text(in, call);
    case Op::kMap:
      return mapped(in, call);
    case Op::kNext:
      return next(in, call);
    case Op::kPassThrough:
      return call.argument(0, {"iterable"});
    case Op::kClone:
      return clone_of(in.heap, in.as_given(call.argument(0)));
    case Op::kPartial:
      if (call.positional.empty()) return in.unknown();
      return in.heap.make(Partial{
          call.positional[0], {call.positional.begin() + 1, call.positional.end()}, call.keywords});
    case Op::kGetAttribute:
      return call.name == "hasattr" ? has_attribute(in, call) : attribute_by_name(in, call);
    case Op::kSave:
      return save(in, call);
    case Op::kBackward:
      return backward(in, call);
    case Op::kTuner:
      return tune(in, call);
    case Op::kShow:
      if (call.name != "print") compare_with_labels(in, data_arguments(in, call), call.site);
      return in.heap.make(summary(in.heap, {}));
    case Op::kNotFollowed:
      in.say_not_checked(call.site, fmt::format("What {} does is not followed.", call.name));
      return in.unknown();
    default:
      return in.heap.number(std::nullopt);
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
