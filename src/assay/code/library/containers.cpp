// Lists, dicts, strings and lists of column names.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

bool is_constant(const Object* key) {
  if (const auto* tuple = as<List>(key)) return tuple->exact;
  return number_in(key) || text_in(key) || is<Estimator>(key);
}

void put(Heap& heap, Dict& dict, Value key, Value value) {
  const Print print = heap.print(key);
  heap.spend(dict.entries.size() / 64);
  dict.exact &= is_constant(key);
  const auto same =
      std::ranges::find(dict.entries, print, [](const auto& entry) { return entry.first->print; });
  if (same != dict.entries.end()) {
    same->second = value;
  } else if (dict.entries.size() < kLongestList) {
    dict.entries.emplace_back(key, value);
  } else {
    dict.exact = false;
  }
}

// Any of them: a statistic has the marks of all, and of other things the first stands for all.
Value any_of(Interpreter& in, std::span<const Value> values, Value key) {
  if (values.empty()) return in.unknown();
  std::vector<Data> statistics;
  for (Value value : values) {
    if (is<Data>(value) && as<Data>(value)->is_summary()) statistics.push_back(*as<Data>(value));
  }
  if (!statistics.empty()) return in.heap.make(combined(in.heap, statistics));
  if (is<Number>(values[0]) || is<Text>(values[0])) {
    // Looking a cell up in a table of constants recodes it.
    if (const auto* cell = as<Data>(key); cell && cell->shape == Data::Shape::kOneRow) {
      return in.heap.make(derived(*cell));
    }
    return is<Number>(values[0]) ? in.heap.number(std::nullopt) : in.heap.text(std::nullopt);
  }
  if (is<Data>(values[0]) && is<Data>(key) && as<Data>(key)->is_part_of_a_row) {
    return in.heap.make(looked_up(in.heap, *as<Data>(values[0]), *as<Data>(key)));
  }
  if (values.size() > 1 && is<Data>(values[0])) return in.unknown();
  return values.back();
}

Value dict_item(Interpreter& in, const Dict& dict, Value key, Value fallback) {
  const Print print = in.heap.print(key);
  in.heap.spend(dict.entries.size() / 64);
  std::vector<Value> candidates;
  for (const auto& [own, value] : dict.entries) {
    if (own->print == print) return value;
    if (!is_constant(own) || !is_constant(key)) candidates.push_back(value);
  }
  return candidates.empty() && fallback != nullptr ? fallback : any_of(in, candidates, key);
}

std::optional<size_t> place_in(const List& list, Value key, size_t absent) {
  if (key == nullptr || is<None>(key)) return absent;
  const auto index = number_in(key);
  if (!index || !list.exact) return std::nullopt;
  const auto size = static_cast<double>(list.items.size());
  return static_cast<size_t>(std::clamp(*index < 0 ? *index + size : *index, 0.0, size));
}

Value list_slice(Interpreter& in, Value container, const Slice& slice, const Node& site) {
  const List list = *as<List>(container);
  if (!list.exact) {
    if (const auto rows = data_in(in.heap, container); rows && !rows->is_summary()) {
      return in.heap.make(select_slice(in, *rows, slice, site));
    }
  }
  const auto start = place_in(list, slice.start, 0);
  const auto stop = place_in(list, slice.stop, list.items.size());
  if (!start || !stop || slice.step) return in.heap.make(List{list.items, false});
  const auto part = std::span(list.items).subspan(*start, std::max(*start, *stop) - *start);
  return in.heap.make(List{{part.begin(), part.end()}, list.exact});
}

// A second item that is made of the same row in one turn of a loop is a copy of it.
Value as_next_item(Interpreter& in, const List& list, Value item, const Call& call) {
  const auto* next = as<Data>(item);
  const Data* previous =
      list.items.empty() || !list.items.back()->varies ? nullptr : as<Data>(list.items.back());
  if (!next || !previous || next->shape != Data::Shape::kOneRow || previous->shape != next->shape ||
      previous->rows != next->rows) {
    return item;
  }
  // A list that is made anew in each turn holds one row's features.
  if (!in.is_older_than_the_loop(call.positional[0]) ||
      !may_be_same_column(previous->columns->rest, next->columns->rest))
    return item;
  Value copy = in.heap.make(with_copies(in.heap, *next, next->rows, call));
  copy->varies = item->varies;
  return copy;
}

Value take_out(Interpreter& in, List& list, const Call& call) {
  const auto place = place_in(list, call.argument(1), list.items.size() - 1);
  if (!list.exact || !place || *place >= list.items.size()) {
    list.exact = false;
    return any_of(in, list.items, nullptr);
  }
  Value item = list.items[*place];
  list.items.erase(list.items.begin() + static_cast<ptrdiff_t>(*place));
  return item;
}

Value list_method(Interpreter& in, const Call& call) {
  Value receiver = call.positional[0];
  List list = *as<List>(receiver);
  Value last = call.positional.back();
  Value result = in.as_given(nullptr);
  if (call.name == "copy") return in.heap.make(std::move(list));
  if (call.name == "append" || call.name == "add" || call.name == "insert") {
    list.items.push_back(as_next_item(in, list, in.as_collected(last, call.site), call));
    list.exact &= !in.is_in_summarised_loop() && call.name != "insert";
  } else if (call.name == "extend") {
    const List more = library_items(in, last, call.site);
    for (Value item : more.items) list.items.push_back(in.as_collected(item, call.site));
    list.exact &= more.exact && !in.is_in_summarised_loop();
  } else if (call.name == "remove") {
    list.exact &= std::erase_if(list.items, [&](Value item) {
                    return item->print == in.heap.print(last);
                  }) == 1;
    if (const Marks marks = choosers_of(last); !marks.empty())
      list.items.push_back(in.heap.make(Text{.chosen_by = marks}));
  } else if (call.name == "pop") {
    result = take_out(in, list, call);
  } else if (call.name != "sort" && call.name != "reverse") {
    return call.name == "index" || call.name == "count" ? in.heap.number(std::nullopt) : nullptr;
  }
  if (list.items.size() > kLongestList) {
    list = {{list.items.begin(), list.items.begin() + kLongestList}, false};
  }
  in.heap.change(receiver, std::move(list));
  return result;
}

Value dict_method(Interpreter& in, const Call& call) {
  Value receiver = call.positional[0];
  Dict dict = *as<Dict>(receiver);
  if (call.name == "copy") return in.heap.make(std::move(dict));
  if (call.name == "get" || call.name == "pop" || call.name == "setdefault") {
    return dict_item(in, dict, in.as_given(call.argument(1)),
                     call.positional.size() > 2 ? call.positional[2] : nullptr);
  }
  if (call.name == "update") {
    const auto* more = as<Dict>(call.argument(1));
    for (const auto& [key, value] : more ? more->entries : Dict().entries) {
      put(in.heap, dict, key, value);
    }
    for (const auto& [key, value] : call.keywords) put(in.heap, dict, in.heap.text(key), value);
    in.heap.change(receiver, std::move(dict));
    receiver->varies |= call.varies;
    return in.as_given(nullptr);
  }
  List items{.exact = dict.exact};
  for (const auto& [key, value] : dict.entries) {
    if (call.name == "items") items.items.push_back(in.heap.list({key, value}));
    if (call.name == "keys" || call.name == "values") {
      items.items.push_back(call.name == "keys" ? key : value);
    }
  }
  return in.heap.make(std::move(items));
}

Value names_method(Interpreter& in, const Call& call) {
  Value receiver = call.positional[0];
  const Names names = *as<Names>(receiver);
  const auto is_any = [&](std::initializer_list<std::string_view> options) {
    return std::ranges::count(options, call.name) != 0;
  };
  if (is_any({"tolist", "to_list", "to_numpy", "copy", "sort"})) return in.heap.make(names);
  if (is_any({"drop", "difference"})) {
    return in.heap.make(without_names(in.heap, names, call.argument(1)));
  }
  if (is_any({"remove", "pop", "append", "extend"})) {
    in.heap.change(receiver, without_names(in.heap, names,
                                           call.name == "remove" ? call.argument(1) : nullptr));
  }
  return call.name == "pop" ? in.heap.text(std::nullopt)
                            : in.heap.make(Names{.marks = names.marks});
}

Value text_method(Interpreter& in, const Call& call) {
  if (call.name == "join") {
    const std::optional<Data> words = data_in(in.heap, call.argument(1));
    if (words && !words->is_summary()) {
      Data joined = without_origins(in.heap, *words);
      joined.shape = Data::Shape::kOneRow;
      return in.heap.make(joined);
    }
  }
  if (call.name == "split") return in.heap.make(List{{in.heap.text(std::nullopt)}, false});
  const bool asks = call.name.starts_with("is") || call.name.ends_with("swith");
  return asks ? in.heap.number(std::nullopt) : in.heap.text(std::nullopt);
}

}  // namespace

Marks choosers_of(Value names) {
  Marks marks;
  for (Value name : is<List>(names) ? as<List>(names)->items : std::vector{names}) {
    if (const auto* text = as<Text>(name)) marks.add(text->chosen_by);
    if (const auto* data = as<Data>(name); data && data->is_summary())
      marks.add(data->columns->all_marks());
  }
  return marks;
}

Value dict_of_pairs(Heap& heap, const List& pairs) {
  Dict dict{.exact = pairs.exact};
  for (Value item : pairs.items) {
    const auto* pair = as<List>(item);
    if (pair != nullptr && pair->items.size() == 2) {
      put(heap, dict, pair->items[0], pair->items[1]);
    } else {
      dict.exact = false;
    }
  }
  return heap.make(std::move(dict));
}

Names without_names(Heap& heap, const Names& names, Value unwanted) {
  const auto texts = texts_in(unwanted);
  Marks marks = names.marks;
  marks.add(choosers_of(unwanted));
  if (!names.of || !texts) return {.marks = marks};
  Columns left = *names.of;
  for (const std::string& name : *texts) left.drop(name);
  return {heap.share(std::move(left)), names.marks};
}

Value container_method(Interpreter& in, const Call& call) {
  Value receiver = call.positional[0];
  if (is<List>(receiver)) return list_method(in, call);
  if (is<Dict>(receiver)) return dict_method(in, call);
  if (is<Names>(receiver)) return names_method(in, call);
  if (is<Number>(receiver)) return in.heap.make(receiver->content);
  return is<Text>(receiver) ? text_method(in, call) : nullptr;
}

Value container_item(Interpreter& in, Value container, Value key, const Node& site) {
  if (const auto* dict = as<Dict>(container)) return dict_item(in, *dict, key, nullptr);
  if (const auto* names = as<Names>(container)) {
    if (is<Number>(key)) return in.heap.text(std::nullopt);
    Names some{.marks = names->marks};
    const auto* chooser = as<Data>(key);
    if (chooser && chooser->is_summary()) some.marks.add(chooser->columns->all_marks());
    return in.heap.make(std::move(some));
  }
  const auto* list = as<List>(container);
  if (list == nullptr) return is<Text>(container) ? in.heap.text(std::nullopt) : in.unknown();
  if (const auto* slice = as<Slice>(key)) return list_slice(in, container, *slice, site);
  const auto place = place_in(*list, key, 0);
  if (place && *place < list->items.size()) return list->items[*place];
  return any_of(in, list->items, key);
}

void set_container_item(Interpreter& in, Value container, Value key, Value value) {
  if (const auto* dict = as<Dict>(container)) {
    Dict changed = *dict;
    put(in.heap, changed, key, value);
    in.heap.change(container, std::move(changed));
  } else if (const auto* list = as<List>(container)) {
    List changed = *list;
    const auto place = place_in(changed, key, 0);
    if (place && *place < changed.items.size()) {
      changed.items[*place] = value;
    } else if (changed.items.size() < kLongestList) {
      changed.items.push_back(value);
      changed.exact = false;
    }
    in.heap.change(container, std::move(changed));
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
