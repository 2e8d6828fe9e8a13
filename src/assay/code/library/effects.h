#pragma once

// What the files of this folder share. Each `..._call` carries out one family of Op.

#include "assay/code/library/library.h"

namespace assay::code {

// dispatch.cpp
Data subject_of(Interpreter& in, const Call& call);  // Its first argument.
std::vector<Data> data_arguments(Interpreter& in, const Call& call);
// Whether `axis`, given at this position or by name, is the columns'.
bool is_along_columns(const Call& call, size_t position);

Value builtin_call(Interpreter& in, Op op, const Call& call);
Value source_call(Interpreter& in, Op op, const Call& call);
Value rowwise_call(Interpreter& in, Op op, const Call& call);
Value column_call(Interpreter& in, Op op, const Call& call);
Value statistic_call(Interpreter& in, Op op, const Call& call);
Value time_call(Interpreter& in, Op op, const Call& call);
Value joining_call(Interpreter& in, Op op, const Call& call);
Value splitting_call(Interpreter& in, Op op, const Call& call);
Value scoring_call(Interpreter& in, Op op, const Call& call);
Value estimator_call(Interpreter& in, Op op, const Call& call);
Value construct(Interpreter& in, Op role, const Call& call);

// containers.cpp. Null if the receiver has no such method.
Value container_method(Interpreter& in, const Call& call);
// The statistics that picked a name, or a list of names.
Marks choosers_of(Value names);
Value container_item(Interpreter& in, Value container, Value key, const Node& site);
void set_container_item(Interpreter& in, Value container, Value key, Value value);

// builtins.cpp
Value length_of(Heap& heap, Rows rows);
// Calls the `key` of `max` or `sorted` on the items.
void call_key(Interpreter& in, const Call& call);

// operators.cpp
Value negated(Heap& heap, Value value);

// selecting.cpp
bool may_be_mask(const Data& key, const Data& data);
bool is_whole(const Object* key);  // `:`
// A word's vector belongs to the text that has the word, not to the file of vectors.
Data looked_up(Heap& heap, const Data& table, const Data& key);
Data select_rows(Interpreter& in, const Data& data, Value key, const Node& site);
Data select_slice(Interpreter& in, const Data& data, const Slice& slice, const Node& site);
Data drop_rows(Interpreter& in, const Data& data, Value key, const Node& site);
Side mask_side(Heap& heap, Value mask, const Node& site);
inline Side other_side(Side side) { return {side.cut, side.side == 0 ? 1 : 0}; }

// indexing.cpp
struct Keys {
  Value object;             // The data, without `.loc`.
  Value rows = nullptr;     // Null for all.
  Value columns = nullptr;  // Null for all.
  bool by_position = false;
  bool either = false;  // `rows` is of unknown kind, and may as well name columns.
};
Keys keys_for(Value object, std::span<const Value> keys, const Node& site);
Data select_columns(Interpreter& in, const Data& data, Value key, bool by_position);

// storing.cpp
Data with_column(Heap& heap, const Data& frame, const std::string& name, Flow flow,
                 const Node& site);
Flow flow_in(Heap& heap, Value value);
// A change in place. That of a column reaches its frame.
void update(Heap& heap, Value value, const Data& data, const Node& site);

// rowwise.cpp. Categories are given codes in the order in which these rows have them.
Data numbered(Heap& heap, const Data& data, const Node& site, std::string name);

// statistics.cpp
Data statistic_of(Interpreter& in, const Data& data, const Call& call);

// time.cpp
Data backfilled(Heap& heap, const Data& data, const Call& call);

// joining.cpp
Data with_copies(Heap& heap, const Data& data, Rows copied, const Call& call);
Data concatenated(Interpreter& in, const List& items, bool along_columns, const Call& call);

// splitting.cpp
// A generator of random numbers gives others each time.
bool is_fixed_seed(const Object* seed);
const Cut* fold_cut(Heap& heap, Value splitter, Rows rows, const Node& site);

// constructing.cpp
// The names in a formula or an expression, less those of functions.
std::vector<std::string> names_in(std::string_view formula);
Value clone_of(Heap& heap, Value value);
void configure(Interpreter& in, Estimator& estimator, std::span<const Value> positional,
               const Call& call);
bool stops_early(const Call& call);

// fitting.cpp
struct Training {
  Value features;
  Value labels;  // May be null.
};
Training training_in(Interpreter& in, const Call& call, size_t first);
void fit_model(Interpreter& in, Value model, Training training, const Call& call);
Value predict_with(Interpreter& in, Value model, Value features, const Call& call);

// torch.cpp
Value loss_of(Interpreter& in, const Call& call);
Value backward(Interpreter& in, const Call& call);

// composites.cpp
Value composite_call(Interpreter& in, Op op, const Call& call);

// scoring.cpp
// Notes that predictions met their labels. True if they did.
bool compare_with_labels(Interpreter& in, std::span<const Data> operands, const Node& site);
Data score_of(Interpreter& in, const Data& predictions, const Node& site, bool by_threshold = false,
              Rows of_labels = nullptr);
// Returns the predictions. `estimator` is left as it was.
Value cross_validate(Interpreter& in, Value estimator, Training training, Value splitter,
                     const Call& call);

}  // namespace assay::code
