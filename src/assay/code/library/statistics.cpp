// What is computed from many rows at once.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

bool is_one_sample(const Data& data) { return data.shape == Data::Shape::kOneRow; }

// The first or last date only sets where the clock starts.
bool is_origin_of_time(const Data& data, const Call& call) {
  const Mark* column = data.columns->rest.recodes.first(Mark::Kind::kColumn);
  return (call.name == "min" || call.name == "max") &&
         (data.columns->rest.marks.has(Mark::Kind::kDate) ||
          (column != nullptr && names_a_time(column->name)));
}

bool is_supervised_test(std::string_view name) {
  return name == "chi2" || name.ends_with("_classif") || name.ends_with("_regression");
}

// A statistic of each column of a frame is no statistic of the target for the others.
const Mark* learned_from(Heap& heap, const Data& data, const Call& call, bool across_columns) {
  Columns inputs = data.grouped_by ? *data.grouped_by : Columns();
  if (across_columns) {
    inputs = heap.ledger.side_by_side(inputs, *data.columns);
  } else if (data.columns->open.empty() && data.columns->named.size() <= 1) {
    inputs.rest.marks.add(data.columns->all_marks());
  }
  return heap.ledger.add(
      {.kind = Mark::Kind::kStatistic,
       .site = &call.site,
       .name = std::string(call.name),
       .rows = data.rows,
       .supervised = is_supervised_test(call.name),
       .is_by_group = data.grouped_by != nullptr,
       .inputs = heap.share(std::move(inputs)),
       .of_one_turn = heap.rows.vary(data.rows, false) ? call.varies : Variation()});
}

Marks earlier_statistics(const Data& data) {
  return data.is_summary() ? data.columns->all_marks().without(Mark::Kind::kColumn) : Marks();
}

Data ungrouped(Data data) {
  data.grouped_by = nullptr;
  data.windowed = false;
  return data;
}

Data across_each_row(Heap& heap, const Data& data) {
  const Flow flow = data.columns->flat();
  return with_flow(heap, data, {flow.marks, data.columns->is_lone() ? flow.recodes : Marks()});
}

Value statistic(Interpreter& in, const Call& call) {
  Value first = call.argument(0);
  call_key(in, call);
  const bool is_builtin_of_several = call.positional.size() > 1 &&
                                     call.site[0].kind == Syntax::kName &&
                                     (call.name == "min" || call.name == "max");
  const std::optional<Data> data = is_builtin_of_several
                                       ? data_in(in.heap, in.heap.list(call.positional))
                                       : data_in(in.heap, first);
  if (const auto* models = as<List>(first);
      !data && models && !models->items.empty() && is<Estimator>(models->items[0])) {
    return models->items[0];
  }
  if (!data) return is<Dict>(first) ? in.heap.text(std::nullopt) : in.heap.number(std::nullopt);
  if (is_builtin_of_several) return in.heap.make(across_each_row(in.heap, *data));
  const auto* list = as<List>(first);
  // The mean of several models' predictions, or of several columns, is still one value a row.
  if (list != nullptr && !data->is_summary() && is<Data>(list->items[0]) &&
      as<Data>(list->items[0])->shape == Data::Shape::kRows) {
    return in.heap.make(across_each_row(in.heap, *data));
  }
  return in.heap.make(statistic_of(in, *data, call));
}

Data correlation(Interpreter& in, const Call& call) {
  std::vector<Data> given = data_arguments(in, call);
  if (given.empty()) return summary(in.heap, {});
  if (given[0].windowed) return statistic_of(in, given[0], call);
  if (call.name == "crosstab" && compare_with_labels(in, given, call.site)) {
    return score_of(in, side_by_side(in.heap, given), call.site);
  }
  Data all = side_by_side(in.heap, given);
  if (const auto values = texts_in(call.keyword("values"))) {
    all = with_columns(in.heap, all, in.heap.ledger.pick(*all.columns, *values));
  }
  Marks marks = earlier_statistics(all);
  if (all.shape >= Data::Shape::kSummaryTable && !is_one_sample(all)) {
    marks.add(learned_from(in.heap, all, call, true));
  }
  return summary(in.heap, marks,
                 call.name == "pivot_table" || call.name == "crosstab" ? Data::Shape::kSummaryTable
                                                                       : Data::Shape::kStatistic);
}

Data normalised(Interpreter& in, const Data& data, const Call& call) {
  const bool has_own_parameter =
      call.name.ends_with("cox") && call.argument(1, {"lmbda"}) != nullptr;
  if (is_one_sample(data) || data.shape < Data::Shape::kSummaryTable || has_own_parameter ||
      is_along_columns(call, Call::kByNameOnly)) {
    return ungrouped(derived(data));
  }
  return ungrouped(with_mark(in.heap, data, learned_from(in.heap, data, call, false)));
}

Data grouped(Interpreter& in, const Data& data, const Call& call) {
  Data groups = derived(data);
  Value keys = call.argument(1, {"by"});
  const auto names = texts_in(keys);
  groups.grouped_by = in.heap.share(names ? in.heap.ledger.pick(*data.columns, *names)
                                          : Columns{.rest = flow_in(in.heap, keys)});
  return groups;
}

// `agg({"y": "mean"})` and `agg(rate=("y", "mean"))` name their columns.
Data aggregated(Interpreter& in, Data data, const Call& call) {
  std::vector<std::string> names;
  if (const auto* by_column = as<Dict>(call.argument(1))) {
    for (const auto& entry : by_column->entries) {
      names.emplace_back(text_in(entry.first).value_or(""));
    }
  }
  for (const auto& keyword : call.keywords) {
    const auto* pair = as<List>(keyword.second);
    if (pair != nullptr && !pair->items.empty()) {
      names.emplace_back(text_in(pair->items[0]).value_or(""));
    }
  }
  if (!names.empty() && !data.columns->is_lone()) {
    data = with_flow(in.heap, data, in.heap.ledger.pick(*data.columns, names).flat());
  }
  return statistic_of(in, data, call);
}

Value transformed(Interpreter& in, const Data& data, const Call& call) {
  const auto name = text_in(call.argument(1, {"func"}));
  if (!name) return rowwise_call(in, Op::kApply, call);
  Value result = in.call_method(call.positional[0], *name, call.with({}));
  const auto* statistic = as<Data>(result);
  if (statistic == nullptr || !statistic->is_summary()) return result;
  Columns columns = *without_origins(in.heap, data).columns;
  columns.mark(statistic->columns->all_marks());
  return in.heap.make(ungrouped(with_columns(in.heap, data, std::move(columns))));
}

// Which values there are tells nothing of the labels; how many of each in a group is a statistic.
Value inventory(Interpreter& in, const Data& data, const Call& call) {
  if (call.name == "keys") return in.heap.make(Names{data.columns});
  if (data.grouped_by || data.windowed) {
    return in.heap.make(statistic_of(in, without_origins(in.heap, data), call));
  }
  if (is_along_columns(call, 1) || data.shape == Data::Shape::kOneRow) {
    return in.heap.make(across_each_row(in.heap, data));
  }
  if (call.name == "unique" && !data.is_summary()) {
    Data values = with_flow(in.heap, data, {});
    values.is_distinct = true;
    return in.heap.make(values);
  }
  return in.heap.make(summary(in.heap, earlier_statistics(data)));
}

}  // namespace

Data statistic_of(Interpreter& in, const Data& data, const Call& call) {
  Heap& heap = in.heap;
  if (data.windowed) {
    Columns columns = *data.columns;
    columns.each_flow([](Flow& flow) { flow.recodes = {}; });
    return ungrouped(with_columns(heap, data, std::move(columns)));
  }
  if (data.is_error && data.shape != Data::Shape::kStatistic) return score_of(in, data, call.site);
  if (data.shape == Data::Shape::kStatistic) return derived(data);
  // The mean over folds of each row's predictions.
  if (data.is_filled_piecewise && data.columns->rest.marks.has(Mark::Kind::kPrediction))
    return derived(data);
  const bool axis_is_second =
      !call.name.ends_with("ile") && call.name != "norm" && !call.name.starts_with("agg");
  if (!data.grouped_by && is_along_columns(call, axis_is_second ? 1 : 2)) {
    return across_each_row(heap, data);
  }
  if (is_one_sample(data)) {
    const Marks marks = data.columns->all_marks().where(
        [](const Mark& mark) { return mark.is_learned() || mark.kind == Mark::Kind::kPrediction; });
    Data own = with_flow(heap, data, {marks});
    own.shape = Data::Shape::kOneRow;
    return own;
  }
  Marks marks = data.shape == Data::Shape::kMadeUp
                    ? data.columns->all_marks().without(Mark::Kind::kColumn)
                    : earlier_statistics(data);
  const bool is_harmless = data.of_missing || is_origin_of_time(data, call) ||
                           (data.shape == Data::Shape::kMadeUp && data.shuffled_at == nullptr);
  if (!is_harmless) marks.add(learned_from(heap, data, call, false));
  return summary(heap, marks,
                 data.grouped_by ? Data::Shape::kSummaryTable : Data::Shape::kStatistic);
}

Value statistic_call(Interpreter& in, Op op, const Call& call) {
  if (op == Op::kStatistic) return statistic(in, call);
  const Data data = subject_of(in, call);
  switch (op) {
    case Op::kCorrelation:
      return in.heap.make(correlation(in, call));
    case Op::kInventory:
      return inventory(in, data, call);
    case Op::kBins:
      // A count of bins takes its edges from the data.
      if (!is<Number>(call.argument(1, {"bins"}))) return rowwise_call(in, Op::kCombine, call);
      [[fallthrough]];
    case Op::kWholeColumn: {
      Value result = in.heap.make(normalised(in, data, call));
      const bool returns_its_parameter = (call.name == "boxcox" || call.name == "yeojohnson") &&
                                         call.argument(1, {"lmbda"}) == nullptr;
      if (!returns_its_parameter && !call.is_set("retbins")) return result;
      return in.heap.list({result, in.heap.make(statistic_of(in, data, call.with({})))});
    }
    case Op::kGroupBy:
      return in.heap.make(grouped(in, data, call));
    case Op::kAggregate:
      return in.heap.make(aggregated(in, data, call));
    default:
      return transformed(in, data, call);
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
