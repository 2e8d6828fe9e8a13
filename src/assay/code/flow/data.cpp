#include "assay/code/flow/data.h"

#include <algorithm>
#include <utility>

namespace assay::code {
namespace {

using Shape = Data::Shape;

// What was learned for one part alone does not reach the other parts' rows.
Columns confined(Heap& heap, const Data& part, const Marks& everywhere) {
  Columns columns = *part.columns;
  const Marks all = columns.all_marks().where([&](const Mark& mark) {
    return (mark.is_learned() || mark.kind == Mark::Kind::kVocabulary) && !mark.confined_to &&
           !everywhere.has(&mark);
  });
  for (const Held& held : all) {
    Mark copy = *held.mark;
    copy.confined_to = part.rows;
    const Mark* narrower = heap.ledger.add(std::move(copy));
    columns.each_flow([&](Flow& flow) {
      if (!flow.marks.has(held.mark)) return;
      flow.marks = flow.marks.where([&](const Mark& mark) { return &mark != held.mark; });
      flow.marks.add(narrower);
    });
  }
  return columns;
}

// NOLINTBEGIN(misc-no-recursion): bounded by `depth`, since a list can hold itself.
std::optional<Data> data_within(Heap& heap, Value value, int depth);

std::optional<Data> data_of_list(Heap& heap, const List& list, int depth) {
  std::vector<Data> parts;
  for (Value item : list.items) {
    if (auto part = data_within(heap, item, depth + 1)) parts.push_back(std::move(*part));
  }
  if (parts.empty()) return std::nullopt;
  // Beside a text's own words, anything else is padding.
  if (std::ranges::any_of(parts, &Data::is_part_of_a_row)) {
    std::erase_if(parts, [](const Data& part) {
      return part.shape == Shape::kOneRow && !part.is_part_of_a_row;
    });
  }
  const Data& most = greatest(parts);
  const bool are_columns = std::ranges::all_of(parts, [&](const Data& part) {
    return part.rows == most.rows || part.shape < Shape::kOneRow;
  });
  Data whole = are_columns ? side_by_side(heap, parts) : stacked(heap, parts);
  if (list.exact) return whole;
  if (!std::exchange(whole.is_part_of_a_row, false) && whole.shape == Shape::kOneRow) {
    whole.shape = Shape::kRows;
  }
  whole.is_window = false;
  if (!most.is_window || most.rows->front().sides.empty()) return whole;
  const Node* slice = most.rows->front().sides.back().cut->site;
  return with_mark(
      heap, whole,
      heap.ledger.add({.kind = Mark::Kind::kEarlierRows, .site = slice, .name = "window"}));
}

std::optional<Data> data_of_dict(Heap& heap, const Dict& dict, int depth) {
  std::vector<Data> parts;
  for (const auto& [key, value] : dict.entries) {
    if (const auto* chosen = as<Data>(key); chosen && chosen->is_summary())
      parts.push_back(*chosen);
    auto part = data_within(heap, value, depth + 1);
    if (!part) continue;
    if (const auto name = text_in(key); name && part->columns->is_lone()) {
      part = with_columns(heap, *part, {.named = {{std::string(*name), part->columns->rest}}});
    }
    parts.push_back(std::move(*part));
  }
  if (parts.empty()) return std::nullopt;
  return side_by_side(heap, parts);
}

std::optional<Data> data_within(Heap& heap, Value value, int depth) {
  constexpr int kDeepest = 4;
  heap.spend(1);
  if (const auto* data = as<Data>(value)) return *data;
  if (is<Symbol>(value)) return new_source(heap, heap.print(value), Shape::kMadeUp);
  if (depth == kDeepest) return std::nullopt;
  if (const auto* list = as<List>(value)) return data_of_list(heap, *list, depth);
  if (const auto* dict = as<Dict>(value)) return data_of_dict(heap, *dict, depth);
  return std::nullopt;
}
// NOLINTEND(misc-no-recursion)

}  // namespace

Data new_source(Heap& heap, Print print, Shape shape, Variation varies) {
  return {
      .rows = heap.rows.source(print, varies),
      .columns = heap.share(shape == Shape::kStatistic ? Columns() : heap.ledger.unknown_columns()),
      .shape = shape};
}

std::optional<Data> data_in(Heap& heap, Value value) { return data_within(heap, value, 0); }

Data as_data(Heap& heap, Value value) {
  if (auto data = data_in(heap, value)) return *data;
  return new_source(heap, heap.print(value), Shape::kMadeUp);
}

bool is_blank(const Data& data) {
  return data.shape == Shape::kRows && !data.is_frame && !data.has_own_labels &&
         data.rows->front().sides.empty() && data.columns->named.empty() &&
         data.columns->rest.marks.empty();
}

const Data& greatest(std::span<const Data> parts) {
  const auto rank = [](const Data& data) {
    return is_blank(data) ? std::pair(Shape::kSummaryTable, true) : std::pair(data.shape, false);
  };
  return *std::ranges::max_element(parts, {}, rank);
}

Data derived(const Data& data) {
  Data copy = data;
  copy.negated = false;
  copy.arguments = nullptr;
  copy.is_list = false;
  copy.mask.reset();
  copy.frame = nullptr;
  return copy;
}

Data with_columns(Heap& heap, const Data& data, Columns columns) {
  Data copy = derived(data);
  copy.is_frame = data.is_frame && !columns.is_lone();
  copy.columns = heap.share(std::move(columns));
  return copy;
}

Data with_flow(Heap& heap, const Data& data, Flow flow) {
  return with_columns(heap, data, {.rest = std::move(flow)});
}

Data with_marks(Heap& heap, const Data& data, const Marks& marks) {
  Columns columns = *data.columns;
  columns.mark(marks);
  return with_columns(heap, data, std::move(columns));
}

Data with_mark(Heap& heap, const Data& data, const Mark* mark) {
  return with_marks(heap, data, Marks(mark));
}

Data blurred(Heap& heap, const Data& data) {
  if (data.columns->is_lone()) return without_origins(heap, data);
  Columns columns = heap.ledger.blur(*data.columns);
  columns.mark(data.columns->rest.marks.without(Mark::Kind::kColumn));
  return with_columns(heap, data, std::move(columns));
}

Data without_origins(Heap& heap, const Data& data) {
  Columns columns = *data.columns;
  columns.each_flow([](Flow& flow) { flow = {flow.marks.without(Mark::Kind::kColumn)}; });
  if (!columns.open.empty()) columns.open = heap.ledger.unknown_columns().open;
  return with_columns(heap, data, std::move(columns));
}

Data narrowed(Heap& heap, const Data& data, Side side) {
  Data copy = derived(data);
  copy.rows = heap.rows.narrow(data.rows, side);
  if (side.cut->kind != Cut::Kind::kOpaque && !is_held_out(data.called)) {
    copy.called = Called::kNothing;
  }
  return copy;
}

Data some_rows(Heap& heap, const Data& data, Print key, const Node& site, Variation varies) {
  if (data.shape == Shape::kStatistic) return derived(data);
  const Cut cut{.kind = Cut::Kind::kOpaque,
                .site = &site,
                .varies = varies,
                .across_sources = data.rows->size() > 1};
  return narrowed(heap, data, {heap.rows.cut(mix(key, print_of("some rows")), cut), 0});
}

Data combined(Heap& heap, std::span<const Data> operands) {
  const Data* first = &greatest(operands);
  for (const Data& operand : operands) {
    const bool is_wider = first->columns->is_lone() && !operand.columns->is_lone();
    if (is_wider && operand.rows == first->rows) first = &operand;
  }
  Columns columns = *first->columns;
  for (const Data& operand : operands) {
    if (&operand == first) continue;
    const Columns& other = *operand.columns;
    Flow added = other.flat();
    if (!other.open.empty() || operand.is_summary()) {
      added = {added.marks.without(Mark::Kind::kColumn)};
    }
    added.is_constant |= operand.is_summary() || is_blank(operand);
    for (NamedFlow& column : columns.named) {
      const Flow* same = other.find(column.name);
      column.flow.add(same == nullptr ? added : *same);
    }
    columns.rest.add(added);
  }
  Data result = with_columns(heap, *first, std::move(columns));
  // An error that weighs other predictions, as in boosting, is no longer one.
  result.is_error =
      std::ranges::any_of(operands, &Data::is_error) &&
      std::ranges::all_of(operands, [](const Data& one) {
        return one.is_error || !one.columns->rest.marks.first(Mark::Kind::kPrediction);
      });
  return result;
}

Data side_by_side(Heap& heap, std::span<const Data> parts) {
  const Data& first = greatest(parts);
  if (parts.size() == 1) return derived(first);
  Columns columns;
  for (const Data& part : parts) {
    Columns next = *part.columns;
    if (next.is_lone()) {
      const Mark* source = next.rest.recodes.first(Mark::Kind::kColumn);
      const Flow flow = std::exchange(next.rest, {});
      if (source == nullptr) {
        next.add_unnamed(flow);
      } else {
        next.set(source->name, flow);
      }
    }
    heap.spend(1 + (columns.weight() / 12));
    columns = heap.ledger.side_by_side(columns, next);
  }
  return with_columns(heap, first, std::move(columns));
}

Data stacked(Heap& heap, std::span<const Data> parts) {
  Data whole = derived(greatest(parts));
  Marks everywhere = whole.columns->all_marks();
  std::vector<const Data*> real;
  for (const Data& part : parts) {
    if (part.shape < Shape::kOneRow && part.shape != whole.shape) continue;
    real.push_back(&part);
    everywhere = everywhere.shared_with(part.columns->all_marks());
  }
  Columns columns;
  for (const Data* part : real) {
    const Columns next = part->is_summary() ? *part->columns : confined(heap, *part, everywhere);
    heap.spend(1 + (columns.weight() / 12));
    columns = part == real[0] ? next : either(columns, next);
    whole.rows = part == real[0] ? part->rows : heap.rows.chain(whole.rows, part->rows);
    if (part->called != whole.called) whole.called = Called::kNothing;
  }
  whole.is_window = false;
  return with_columns(heap, whole, std::move(columns));
}

// A statistic of each window or file has stayed with that one, once the loop over them has ended.
Data as_model_input(Heap& heap, const Marks& layers, const Data& data) {
  Columns columns = *data.columns;
  columns.keep_marks([](const Mark& mark) { return !mark.of_one_turn.ever() || mark.of_one_turn; });
  columns.mark(layers);
  return with_columns(heap, data, std::move(columns));
}

Data summary(Heap& heap, const Marks& marks, Shape shape) {
  return with_marks(heap, new_source(heap, heap.unique(), shape), marks);
}

}  // namespace assay::code
