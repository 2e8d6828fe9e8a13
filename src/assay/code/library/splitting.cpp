// Splitting, sampling and shuffling.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

// The same seed and sizes draw the same rows again. A second split of one side is a new one.
const Cut* drawn_cut(Heap& heap, Rows rows, const Call& call, Cut cut,
                     std::initializer_list<Value> settings) {
  Value seed = call.keyword("random_state");
  Print key = !is_fixed_seed(seed) && cut.shuffled ? heap.unique()
                                                   : mix(heap.print(seed), print_of(call.name));
  if (seed != nullptr) cut.varies = seed->varies;
  for (Value setting : settings) {
    key = mix(key, heap.print(setting));
    if (setting != nullptr) cut.varies |= setting->varies;
  }
  const Cut* found = heap.rows.cut(key, cut);
  while (has_side(rows, {found, 0}) || has_side(rows, {found, 1}))
    found = heap.rows.cut(key = mix(key, 1), cut);
  return found;
}

Data shuffled(const Data& data, const Call& call, Print order) {
  Data result = derived(data);
  result.shuffled_at = &call.site;
  result.order = order;
  return result;
}

Value like(Heap& heap, Value input, const Data& data, Print variant) {
  Value value = heap.make(data);
  value->print = mix(heap.print(input), variant);
  value->varies = input->varies;
  return value;
}

Value train_test_split(Interpreter& in, const Call& call) {
  Heap& heap = in.heap;
  if (call.positional.empty() || call.has_more) {
    const bool only_keywords_unknown =
        std::ranges::any_of(call.keywords, [](const auto& one) { return one.first.empty(); });
    if (call.positional.empty() || !only_keywords_unknown) return call_unknown(in, call);
  }
  const Data first = as_data(heap, call.positional[0]);
  const bool shuffles = truth_of(call.keyword("shuffle"))
                            .value_or(call.keyword("shuffle") == nullptr && !call.has_more);
  const Cut* cut = drawn_cut(heap, first.rows, call,
                             {.kind = Cut::Kind::kDrawn,
                              .site = &call.site,
                              .shuffled = shuffles || first.shuffled_at != nullptr,
                              .by_group = first.is_distinct,
                              .shuffled_at = shuffles ? &call.site : first.shuffled_at},
                             {call.keyword("test_size"), call.keyword("train_size")});
  std::vector<Value> parts;
  for (Value input : call.positional) {
    const Data whole = as_data(heap, input);
    for (const int side : {0, 1}) {
      Data part = narrowed(heap, shuffles ? shuffled(whole, call, cut->id) : whole, {cut, side});
      if (part.shape == Data::Shape::kMadeUp || part.shape == Data::Shape::kStatistic) {
        part.shape = Data::Shape::kRows;
      }
      part.called = Called::kNothing;
      parts.push_back(like(heap, input, part, mix(cut->id, side)));
    }
  }
  return heap.list(std::move(parts));
}

Value random_split(Interpreter& in, const Call& call) {
  const Data whole = subject_of(in, call);
  const auto* sizes = as<List>(call.argument(1, {"lengths"}));
  const Cut* cut = drawn_cut(in.heap, whole.rows, call,
                             {.kind = Cut::Kind::kDrawn, .site = &call.site, .shuffled = true}, {});
  std::vector<Value> parts;
  parts.reserve((sizes != nullptr && sizes->exact ? sizes->items.size() : 2));
  for (size_t side = 0; side < (sizes != nullptr && sizes->exact ? sizes->items.size() : 2);
       ++side) {
    parts.push_back(in.heap.make(narrowed(in.heap, whole, {cut, static_cast<int>(side)})));
  }
  return in.heap.list(std::move(parts));
}

Value sampled(Interpreter& in, Op op, const Call& call) {
  Heap& heap = in.heap;
  const bool replaces =
      truth_of(call.keyword("replace")).value_or(op == Op::kResample || call.name == "choice");
  Value size = op == Op::kResample ? call.keyword("n_samples")
                                   : call.argument(1, {"n", "frac", "size", "k"});
  if (call.name == "choice" && size == nullptr) return in.unknown();
  const size_t count = op == Op::kResample ? call.positional.size() : 1;
  const Data first = subject_of(in, call);
  const Cut* cut = drawn_cut(heap, first.rows, call,
                             {.kind = Cut::Kind::kDrawn,
                              .site = &call.site,
                              .shuffled = true,
                              .by_group = first.is_distinct,
                              .shuffled_at = &call.site},
                             {size});
  const bool takes_all =
      !replaces && (number_in(call.keyword("frac")) == 1 ||
                    (is<Number>(size) && as<Number>(size)->length_of == first.rows) ||
                    (op == Op::kResample && size == nullptr));
  std::vector<Value> samples;
  for (size_t at = 0; at < count; ++at) {
    Data sample = shuffled(at == 0 ? first : as_data(heap, call.positional[at]), call, cut->id);
    if (!takes_all && sample.shape != Data::Shape::kStatistic) {
      sample = narrowed(heap, sample, {cut, 0});
    }
    if (replaces) sample = with_copies(heap, sample, sample.rows, call);
    sample.grouped_by = nullptr;
    samples.push_back(heap.make(sample));
    samples.back()->print = mix(call.print, mix(cut->id, at));
  }
  return samples.size() == 1 ? samples[0] : heap.list(std::move(samples));
}

Value shuffle(Interpreter& in, Op op, const Call& call) {
  const Print order =
      call.keyword("random_state") ? in.heap.print(call.keyword("random_state")) : in.heap.unique();
  std::vector<Value> results;
  for (Value input : call.positional) {
    if (!results.empty() && !is<Data>(input) && !is<List>(input)) break;
    const Data data = shuffled(as_data(in.heap, input), call, order);
    if (op == Op::kShuffleInPlace && !texts_in(input) && !is<None>(input)) {
      in.heap.change(input, data);
    }
    results.push_back(like(in.heap, input, data, order));
  }
  return results.size() == 1 ? results[0] : in.heap.list(std::move(results));
}

Value equal_parts(Interpreter& in, const Data& data, const Call& call) {
  constexpr double kMostListed = 20;
  Value count = call.argument(1, {"indices_or_sections"});
  const double known = number_in(count).value_or(0);
  const Cut* cut = in.heap.rows.cut(mix(print_of(data.rows), in.heap.print(count)),
                                    {.kind = Cut::Kind::kOpaque, .site = &call.site});
  List parts{.exact = known >= 1 && known <= kMostListed};
  for (int side = 0; side < (parts.exact ? known : 2); ++side) {
    parts.items.push_back(in.heap.make(narrowed(in.heap, data, {cut, side})));
  }
  return in.heap.make(std::move(parts));
}

// Plain copies go; a sampler's synthetic rows stay.
Data without_duplicates(Heap& heap, const Data& data, const Call& call) {
  Columns columns = *data.columns;
  columns.keep_marks([](const Mark& mark) {
    return mark.kind != Mark::Kind::kCopies || function_op(mark.name) == Op::kOversampler;
  });
  Data distinct = with_columns(heap, data, std::move(columns));
  if (truth_of(call.keyword("keep")) != false) return distinct;
  // An anti-join: what is left is of the first table alone.
  distinct.rows = heap.rows.of({data.rows->front()});
  return some_rows(heap, distinct, call.print, call.site);
}

Value split_at(Interpreter& in, const Data& data, const Call& call) {
  const auto* bounds = as<List>(call.argument(1, {"indices_or_sections"}));
  if (is_along_columns(call, 2)) {
    return in.heap.make(List{{in.heap.make(blurred(in.heap, data))}, false});
  }
  if (bounds == nullptr) return equal_parts(in, data, call);
  if (!bounds->exact) return call_unknown(in, call);
  std::vector<Value> parts;
  for (size_t at = 0; at <= bounds->items.size(); ++at) {
    const Slice slice{at == 0 ? nullptr : bounds->items[at - 1],
                      at == bounds->items.size() ? nullptr : bounds->items[at]};
    parts.push_back(in.heap.make(select_slice(in, data, slice, call.site)));
  }
  return in.heap.list(std::move(parts));
}

Data end_of(Interpreter& in, Op op, const Data& data, const Call& call) {
  Value count = call.argument(1, {"n"});
  if (data.grouped_by) {
    Data some = some_rows(in.heap, data, call.print, call.site);
    some.grouped_by = nullptr;
    return some;
  }
  if (op == Op::kHead) {
    return select_slice(in, data, {.stop = count ? count : in.heap.number(5)}, call.site);
  }
  return select_slice(in, data, {.start = negated(in.heap, count ? count : in.heap.number(5))},
                      call.site);
}

}  // namespace

bool is_fixed_seed(const Object* seed) {
  return seed != nullptr && !(is<Data>(seed) && as<Data>(seed)->is_simulated);
}

const Cut* fold_cut(Heap& heap, Value splitter, Rows rows, const Node& site) {
  const auto* folds = as<Estimator>(splitter);
  const bool shuffles = folds != nullptr && folds->shuffles;
  const Cut cut{.kind = Cut::Kind::kFold,
                .site = &site,
                .shuffled = shuffles,
                .by_group = folds != nullptr && folds->role == Op::kGroupFolds,
                .draws_once = folds != nullptr && folds->name.ends_with("ShuffleSplit"),
                .shuffled_at = shuffles ? folds->made_at : nullptr};
  return heap.rows.cut(mix(print_of(rows), folds != nullptr ? folds->settings : 0), cut);
}

Value splitting_call(Interpreter& in, Op op, const Call& call) {
  if (op == Op::kTrainTestSplit) return train_test_split(in, call);
  if (op == Op::kRandomSplit) return random_split(in, call);
  if (op == Op::kSample || op == Op::kResample) return sampled(in, op, call);
  if (op == Op::kShuffle || op == Op::kShuffleInPlace) return shuffle(in, op, call);
  const Data data = subject_of(in, call);
  Value key = in.as_given(call.argument(1, {"indices", "obj", "expr"}));
  switch (op) {
    case Op::kSplitAt:
      return split_at(in, data, call);
    case Op::kHead:
    case Op::kTail:
      return in.heap.make(end_of(in, op, data, call));
    case Op::kDropDuplicates:
      return in.heap.make(without_duplicates(in.heap, data, call));
    case Op::kQuery:
      return in.heap.make(narrowed(in.heap, data, mask_side(in.heap, key, call.site)));
    default:
      if (is_along_columns(call, 2)) return in.heap.make(blurred(in.heap, data));
      // Those of tf.data are given a count.
      if (call.name == "skip")
        return in.heap.make(select_slice(in, data, {.start = key}, call.site));
      if (call.name == "take" && data.has_own_labels)
        return in.heap.make(end_of(in, Op::kHead, data, call));
      return in.heap.make(op == Op::kTake ? select_rows(in, data, key, call.site)
                                          : drop_rows(in, data, key, call.site));
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
