#pragma once

// The few things that can happen to Data, whichever library does them.

#include <span>

#include "assay/code/flow/heap.h"

namespace assay::code {

// Rows of which we know nothing but that the same print gives the same rows.
Data new_source(Heap& heap, Print print, Data::Shape shape = Data::Shape::kRows,
                Variation varies = {});

// Data itself, or a list or dict of Data as one table. Null for what holds no rows.
std::optional<Data> data_in(Heap& heap, Value value);
// The same, but anything else is made-up rows.
Data as_data(Heap& heap, Value value);

// Nothing is known of it, not even that it has rows.
bool is_blank(const Data& data);
// The one whose rows a result has, when they meet.
const Data& greatest(std::span<const Data> parts);

// A new value with the same rows.
Data derived(const Data& data);
Data with_columns(Heap& heap, const Data& data, Columns columns);
Data with_flow(Heap& heap, const Data& data, Flow flow);
Data with_marks(Heap& heap, const Data& data, const Marks& marks);
Data with_mark(Heap& heap, const Data& data, const Mark* mark);
Data blurred(Heap& heap, const Data& data);
// It no longer is, or holds, the columns that it was made from.
Data without_origins(Heap& heap, const Data& data);

Data narrowed(Heap& heap, const Data& data, Side side);
// Perhaps only some of the rows. The same key gives the same ones.
Data some_rows(Heap& heap, const Data& data, Print key, const Node& site, Variation varies = {});

// Cell by cell, as in `a + b`.
Data combined(Heap& heap, std::span<const Data> operands);
Data side_by_side(Heap& heap, std::span<const Data> parts);
Data stacked(Heap& heap, std::span<const Data> parts);

// As a model sees it, through what its own layers had learned.
Data as_model_input(Heap& heap, const Marks& layers, const Data& data);

// What is left of `data` in a statistic of it: `marks`, and no rows.
Data summary(Heap& heap, const Marks& marks, Data::Shape shape = Data::Shape::kStatistic);

}  // namespace assay::code
