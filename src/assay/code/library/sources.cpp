// Where rows come from.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

// The same file gives the same rows, however it is parsed, unless only a part is read.
Print file_print(Interpreter& in, const Call& call) {
  Value path = call.argument(0, {"filepath_or_buffer", "path", "io", "file", "fname", "sql"});
  if (path == nullptr || !call.name.starts_with("read_")) return call.print;
  Print print = call.varies && !text_in(path) ? in.heap.unique() : in.heap.print(path);
  for (const auto* part : {"skiprows", "nrows", "sheet_name", "key", "params", "filters"}) {
    print = mix(print, in.heap.print(call.keyword(part)));
  }
  const bool second_is_part = call.name == "read_excel" || call.name == "read_hdf";
  return second_is_part ? mix(print, in.heap.print(call.argument(1))) : print;
}

Value features_and_labels(Heap& heap, Print print, Variation varies) {
  const Data features = new_source(heap, print, Data::Shape::kRows, varies);
  return heap.list(
      {heap.make(features),
       heap.make(
           with_flow(heap, features, heap.ledger.pick(heap.ledger.unknown_columns(), "target")))});
}

Value read(Interpreter& in, Op op, const Call& call) {
  if (op == Op::kGenerate || call.is_set("return_X_y")) {
    const bool repeats = op != Op::kGenerate || is_fixed_seed(call.keyword("random_state"));
    return features_and_labels(in.heap, repeats ? call.print : in.heap.unique(), call.varies);
  }
  if (const auto written = in.files.find(in.heap.print(call.argument(0)));
      written != in.files.end()) {
    return clone_of(in.heap, written->second);
  }
  Data data = new_source(in.heap, file_print(in, call), Data::Shape::kRows, call.varies);
  data.is_frame = op == Op::kReadTable;
  data.is_in_time = call.keyword("parse_dates") != nullptr;
  if (const auto path = text_in(call.argument(0))) {
    data.called = part_named_by(path->substr(path->rfind('/') + 1));
  }
  Columns columns = *data.columns;
  for (const std::string& name :
       texts_in(call.keyword("index_col")).value_or(std::vector<std::string>())) {
    columns.drop(name);
  }
  return in.heap.make(with_columns(in.heap, data, std::move(columns)));
}

Value drawn(Interpreter& in, Op op, const Call& call) {
  const std::optional<Data> given =
      op == Op::kPermutation ? data_in(in.heap, call.argument(0)) : std::nullopt;
  const Print print = in.heap.unique();
  Data data = given ? derived(*given) : new_source(in.heap, print, Data::Shape::kMadeUp);
  std::vector<Data> statistics = data_arguments(in, call);
  std::erase_if(statistics, [](const Data& one) { return !one.is_summary(); });
  if (op == Op::kRandom && !statistics.empty()) return in.heap.make(combined(in.heap, statistics));
  data.is_simulated |= op == Op::kRandom;
  data.shuffled_at = &call.site;
  data.order = print;
  Value value = in.heap.make(data);
  value->print = print;
  return value;
}

Value frame(Interpreter& in, const Call& call) {
  Value content = call.argument(0, {"data"});
  Data data = data_in(in.heap, content)
                  .value_or(new_source(in.heap, content ? call.print : in.heap.unique(),
                                       Data::Shape::kMadeUp));
  Value names = call.argument(2, {"columns"});
  const auto texts = texts_in(names);
  if (data.is_summary()) {
    data = summary(in.heap, data.columns->all_marks(), Data::Shape::kSummaryTable);
  } else if (texts && texts->size() == 1) {
    data = with_columns(in.heap, data, {.named = {{texts->front(), data.columns->flat()}}});
  } else if (data.columns->is_lone()) {
    const Mark* source = data.columns->rest.recodes.first(Mark::Kind::kColumn);
    data = with_columns(in.heap, data,
                        source ? Columns{.named = {{source->name, data.columns->rest}}}
                               : in.heap.ledger.unknown_columns(data.columns->rest.marks));
  } else if (names != nullptr && !(is<Names>(names) && as<Names>(names)->of)) {
    const bool are_known = texts && std::ranges::all_of(*texts, [&](const std::string& name) {
                             return data.columns->find(name) != nullptr;
                           });
    data = are_known ? select_columns(in, data, names, false) : blurred(in.heap, data);
  }
  data = derived(data);
  data.is_frame = true;
  if (data.shape == Data::Shape::kOneRow) data.shape = Data::Shape::kRows;
  return in.heap.make(data);
}

// A dataset class of the script's own is taken to hold its features first, then its labels.
Training examples_in(Interpreter& in, Value dataset) {
  const auto* instance = as<Namespace>(dataset);
  if (instance == nullptr) {
    return {in.as_given(dataset), is<Data>(dataset) ? as<Data>(dataset)->labels : nullptr};
  }
  std::map<uint32_t, Value> held;
  for (const auto& [name, variable] : instance->scope->variables) {
    Value value = as<Variable>(variable)->value;
    if (is<Data>(value) && as<Data>(value)->shape == Data::Shape::kRows) held[value->age] = value;
  }
  if (held.empty()) return {in.unknown(), nullptr};
  // It may hold the whole table, and pick the columns row by row.
  return {in.heap.make(blurred(in.heap, *as<Data>(held.begin()->second))), held.rbegin()->second};
}

Value image_folder(Interpreter& in, const Call& call) {
  Value folder = call.argument(0, {"directory"});
  Data data = new_source(in.heap, in.heap.print(folder));
  data.has_own_labels = true;
  const auto subset = text_in(call.keyword("subset"));
  if (!subset) return in.heap.make(data);
  const Cut* cut =
      in.heap.rows.cut(mix(in.heap.print(call.keyword("seed")), print_of("subset")),
                       {.kind = Cut::Kind::kDrawn, .site = &call.site, .shuffled = true});
  Value training = in.heap.make(narrowed(in.heap, data, {cut, 0}));
  Value validation = in.heap.make(narrowed(in.heap, data, {cut, 1}));
  if (subset == "both") return in.heap.list({training, validation});
  return subset == "training" ? training : validation;
}

Value labelled_set(Interpreter& in, const Call& call) {
  const Training training = call.name == "DataLoader"
                                ? examples_in(in, call.argument(0, {"dataset"}))
                                : training_in(in, call, 0);
  Data data = derived(as_data(in.heap, training.features));
  data.labels = training.labels;
  data.has_own_labels = training.labels != nullptr || call.name == "DataLoader";
  return in.heap.make(data);
}

}  // namespace

Value source_call(Interpreter& in, Op op, const Call& call) {
  switch (op) {
    case Op::kMakeUp: {
      const bool is_blank_array = call.name != "arange" && call.name != "linspace";
      Data data =
          new_source(in.heap, is_blank_array ? in.heap.unique() : call.print, Data::Shape::kMadeUp);
      data.is_simulated = !is_blank_array;
      return in.heap.make(data);
    }
    case Op::kRandom:
    case Op::kPermutation:
      return drawn(in, op, call);
    case Op::kFrame:
      return frame(in, call);
    case Op::kImageFolder:
      return image_folder(in, call);
    case Op::kLabelledSet:
      return labelled_set(in, call);
    default:
      return read(in, op, call);
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
