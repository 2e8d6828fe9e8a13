// Subscripts: which key is of rows and which of columns, and picking the columns.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

bool is_of_names(const Object* key) {
  const auto* list = as<List>(key);
  if (list == nullptr) return is<Text>(key) || is<Names>(key);
  return std::ranges::any_of(list->items,
                             [](Value item) { return is<Text>(item) || is<Names>(item); });
}

std::string_view words_of_key(const Node& site) {
  if (site.kind != Syntax::kSubscript) return {};
  const Node& key = *site.children.back();
  return key.kind == Syntax::kSubscript ? key.children.back()->text : key.text;
}

// `df[key]`: columns or rows, by what the key is.
Keys keys_for_one(Value object, Value key, const Node& site) {
  const Data& data = *as<Data>(object);
  if (is_of_names(key) || (data.is_frame && (is<Number>(key) || is<List>(key)))) {
    return {.object = object, .columns = key};
  }
  const auto* chooser = as<Data>(key);
  if (is<Slice>(key) || is<Number>(key) || data.columns->is_lone() || data.is_summary() ||
      (chooser && may_be_mask(*chooser, data))) {
    return {object, key};
  }
  const bool is_named_so = names_columns(words_of_key(site));
  const bool is_one = chooser != nullptr && chooser->shape <= Data::Shape::kOneRow;
  if (is_named_so || (data.is_frame && is_one)) return {.object = object, .columns = key};
  const bool is_positions = !data.is_frame && chooser != nullptr &&
                            (chooser->shuffled_at != nullptr || chooser->is_part_of_a_row ||
                             std::ranges::any_of(chooser->rows->front().sides, &Side::is_followed));
  return {.object = object, .rows = key, .either = !is_positions};
}

Data by_names(Heap& heap, const Data& data, const Names& names) {
  Columns columns = *data.columns;
  if (!names.of || names.of->is_lone()) {
    columns = *blurred(heap, data).columns;
  } else if (names.of->open.empty()) {
    std::vector<std::string> known;
    for (const NamedFlow& column : names.of->named) known.push_back(column.name);
    columns = heap.ledger.pick(columns, known);
  } else {
    const OpenTable& table = names.of->open.back();
    columns.only_numbers |= names.of->only_numbers;
    for (const std::string& name : table.dropped) {
      if (!names.of->find(name)) columns.drop(name);
    }
    // A column that was made after the names were taken is not among them.
    for (NamedFlow& column : columns.named) {
      if (!names.of->find(column.name)) column.flow = {column.flow.marks.doubtful()};
    }
    const bool is_same_table = std::ranges::count(columns.open, table.id, &OpenTable::id) != 0;
    if (!is_same_table) columns = *blurred(heap, with_columns(heap, data, columns)).columns;
  }
  columns.mark(names.marks);
  return with_columns(heap, data, std::move(columns));
}

std::optional<Columns> by_position(Heap& heap, const Columns& columns, Value key) {
  if (const auto position = number_in(key)) {
    return Columns{.rest = heap.ledger.pick_position(columns, *position)};
  }
  if (const auto* list = as<List>(key); list && list->exact) {
    Columns picked;
    for (Value item : list->items) {
      const auto position = number_in(item);
      if (!position) return std::nullopt;
      picked.add_unnamed(heap.ledger.pick_position(columns, *position));
    }
    return picked;
  }
  const auto* slice = as<Slice>(key);
  if (slice == nullptr || slice->step != nullptr) return std::nullopt;
  const auto start = slice->start == nullptr ? 0.0 : number_in(slice->start);
  if (!start || (slice->stop != nullptr && !number_in(slice->stop))) return std::nullopt;
  return heap.ledger.pick_positions(columns, *start, number_in(slice->stop));
}

// `data["train"]` of an archive or a dict that was loaded. Its other entries may be other rows too.
std::optional<Data> named_part(Interpreter& in, Value object, Value key, const Node& site) {
  const Data& data = *as<Data>(object);
  const std::string_view name = text_in(key).value_or("");
  const Called called = part_named_by(name);
  if (called == Called::kNothing || data.is_frame || data.is_summary() ||
      data.columns->find(name)) {
    return std::nullopt;
  }
  const Cut* cut =
      in.heap.rows.cut(mix(print_of(data.rows), print_of("named parts")),
                       {.kind = Cut::Kind::kOpaque, .site = &site, .across_sources = true});
  Data part = narrowed(in.heap, blurred(in.heap, data), {cut, static_cast<int>(called) - 1});
  part.called = called;
  return part;
}

// `df[args.target]`
bool names_the_target(Value key, const Node& site) {
  const bool is_unknown = is<Data>(key) || is<Symbol>(key) || (is<Text>(key) && !text_in(key));
  return is_unknown && !key->varies && names_labels(words_of_key(site));
}

Value data_item(Interpreter& in, const Keys& keys, const Node& site) {
  Data data = *as<Data>(keys.object);
  if (const auto part = named_part(in, keys.object, keys.rows ? keys.rows : keys.columns, site)) {
    return in.heap.make(*part);
  }
  if (names_the_target(keys.columns, site) && !data.is_summary()) {
    data = with_flow(in.heap, data,
                     in.heap.ledger.pick_unknown(*data.columns, in.heap.print(keys.columns)));
  } else if (keys.columns != nullptr) {
    data = select_columns(in, data, keys.columns, keys.by_position);
    data.picked_at = &site;
  }
  if (keys.rows != nullptr) {
    data = keys.either ? some_rows(in.heap, select_columns(in, data, keys.rows, false),
                                   in.heap.print(keys.rows), site, keys.rows->varies)
                       : select_rows(in, data, keys.rows, site);
  } else if (text_in(keys.columns) || (is<Text>(keys.columns) && !data.is_summary())) {
    data.frame = keys.object;
    data.column = text_in(keys.columns).value_or("");
  }
  if (keys.rows == nullptr && keys.columns == nullptr) data = derived(data);
  return in.heap.make(data);
}

Value step_of(Interpreter& in, const Estimator& pipeline, Value key) {
  for (const Step& step : pipeline.steps) {
    if (text_in(key) == step.name) return step.estimator;
  }
  if (!pipeline.steps.empty() && number_in(key) == -1) return pipeline.steps.back().estimator;
  const auto* slice = as<Slice>(key);
  if (slice == nullptr || pipeline.steps.empty() || number_in(slice->stop) != -1) {
    return in.unknown();
  }
  Estimator front = pipeline;
  front.steps.pop_back();
  return in.heap.make(std::move(front));
}

}  // namespace

Keys keys_for(Value object, std::span<const Value> keys, const Node& site) {
  const auto* accessor = as<Method>(object);
  if (accessor != nullptr) object = accessor->receiver;
  if (!is<Data>(object) || keys.empty()) return {object};
  if (accessor == nullptr && keys.size() == 1) return keys_for_one(object, keys[0], site);
  const auto is_no_key = [](Value key) {
    return is_whole(key) || is<None>(key) ||
           (is<Symbol>(key) && as<Symbol>(key)->path.ends_with("newaxis"));
  };
  Keys found{.object = object, .rows = is_no_key(keys[0]) ? nullptr : keys[0]};
  found.by_position = accessor == nullptr || accessor->name.starts_with('i');
  const auto columns = std::ranges::find_if_not(keys.subspan(1), is_no_key);
  if (columns != keys.end()) found.columns = *columns;
  // Of three axes, we cannot tell which the columns are.
  if (keys.size() > 2 && !is<None>(keys.back())) found.by_position = false;
  return found;
}

Data select_columns(Interpreter& in, const Data& data, Value key, bool is_by_position) {
  Heap& heap = in.heap;
  if (data.shape == Data::Shape::kStatistic) return derived(data);
  if (const auto name = text_in(key)) {
    return with_columns(heap, data,
                        {.rest = heap.ledger.pick(*data.columns, std::string(*name)),
                         .only_numbers = data.columns->only_numbers});
  }
  if (const auto* names = as<Names>(key)) return by_names(heap, data, *names);
  if (const auto names = texts_in(key); names && !names->empty()) {
    return with_columns(heap, data, heap.ledger.pick(*data.columns, *names));
  }
  if (is_by_position && !data.columns->is_lone()) {
    if (auto columns = by_position(heap, *data.columns, key)) {
      return with_columns(heap, data, std::move(*columns));
    }
  }
  Columns columns = *blurred(heap, data).columns;
  if (is<Text>(key) || is<Number>(key)) columns.open.clear();
  columns.mark(choosers_of(key));
  return with_columns(heap, data, std::move(columns));
}

Value get_item(Interpreter& in, Value object, std::span<const Value> keys, const Node& site) {
  if (keys.empty()) return in.unknown();
  if (const auto* symbol = as<Symbol>(object)) {
    if (symbol->path == "numpy.c_" || symbol->path == "numpy.r_") {
      return in.heap.make(
          concatenated(in, {{keys.begin(), keys.end()}}, symbol->path == "numpy.c_", {site, "r_"}));
    }
    object = in.unknown(in.heap.print(object));
  }
  if (const auto* pipeline = as<Estimator>(object)) return step_of(in, *pipeline, keys[0]);
  if (is<Namespace>(object) && member(object, "__getitem__")) {
    return in.call_method(object, "__getitem__", {.site = site, .positional = {keys[0]}});
  }
  const Keys found = keys_for(object, keys, site);
  if (is<Data>(found.object)) return data_item(in, found, site);
  return container_item(
      in, object, keys.size() == 1 ? keys[0] : in.heap.list({keys.begin(), keys.end()}), site);
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
