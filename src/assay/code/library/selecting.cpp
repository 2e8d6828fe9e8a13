// Picking rows: by a slice, a mask or a list of positions.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

Value bound_value(Value value) {
  return is<None>(value) || number_in(value) == 0 ? nullptr : value;
}

Bound bound_of(Heap& heap, Value value) {
  Bound bound{heap.print(value), number_in(value)};
  if (const auto* number = as<Number>(value); number && number->share) {
    bound.share = number->negated ? 1 - *number->share : *number->share;
  }
  return bound;
}

bool are_separate_sources(const std::vector<Piece>& pieces) {
  return pieces.size() > 1 && std::ranges::all_of(pieces, [&](const Piece& one) {
           return std::ranges::all_of(pieces, [&](const Piece& other) {
             const std::vector first{one};
             const std::vector second{other};
             return &one == &other || !overlap(&first, &second);
           });
         });
}

// How many pieces come before `bound`, where tables that were put together are parted again.
std::optional<size_t> seam_at(const Data& data, Value bound) {
  constexpr double kLongestPreview = 30;
  const std::vector<Piece>& pieces = *data.rows;
  const auto* number = as<Number>(bound);
  if (data.order != 0 || bound->varies || !are_separate_sources(pieces)) return std::nullopt;
  if (number != nullptr &&
      (number->is_scaled || std::abs(number->value.value_or(1e9)) <= kLongestPreview)) {
    return std::nullopt;
  }
  if (number != nullptr && number->length_of != nullptr) {
    const auto count = static_cast<size_t>(std::ranges::count_if(pieces, [&](const Piece& piece) {
      const std::vector one{piece};
      return relate(&one, number->length_of) != Relation::kDisjoint;
    }));
    if (count > 0 && count < pieces.size()) return number->negated ? pieces.size() - count : count;
  }
  return pieces.size() == 2 ? std::optional<size_t>(1) : std::nullopt;
}

// What chose the rows has a hand in all that is learned from them.
Data with_chooser(Heap& heap, const Data& data, const Data& chooser, std::optional<Side> side) {
  Columns columns = *data.columns;
  const Marks own = columns.all_marks();
  for (const Held& held : chooser.columns->all_marks()) {
    if (held.mark->kind != Mark::Kind::kStatistic || own.has(held.mark) ||
        (!side && !held.mark->through)) {
      continue;
    }
    Mark copy = *held.mark;
    copy.through = side ? side : held.mark->through;
    columns.mark(Marks(heap.ledger.add(std::move(copy))));
  }
  return with_columns(heap, data, std::move(columns));
}

// The key's own rows are the ones that it names.
std::optional<Data> by_positions(Heap& heap, const Data& data, const Data& key) {
  Data picked = derived(data);
  const std::vector<Side> sides = sides_apart(key.rows, data.rows);
  if (covers(data.rows, key.rows)) {
    picked.rows = key.rows;
    if (key.rows != data.rows) picked.called = key.called;
  } else if (sides.empty() && key.shuffled_at == nullptr) {
    return std::nullopt;
  } else {
    for (const Side side : sides) picked = narrowed(heap, picked, side);
  }
  if (key.shuffled_at != nullptr) {
    picked.shuffled_at = key.shuffled_at;
    picked.order = key.order;
  }
  const Mark* repeated = key.columns->all_marks().first(Mark::Kind::kCopies);
  return repeated == nullptr
             ? picked
             : with_copies(heap, picked, picked.rows, {*repeated->site, repeated->name});
}

}  // namespace

bool may_be_mask(const Data& key, const Data& data) {
  return key.mask ||
         (!key.columns->rest.recodes.empty() && relate(key.rows, data.rows) != Relation::kDisjoint);
}

bool is_whole(const Object* key) {
  const auto* slice = as<Slice>(key);
  return slice != nullptr && bound_value(slice->start) == nullptr &&
         (slice->stop == nullptr || is<None>(slice->stop)) &&
         (slice->step == nullptr || std::abs(number_in(slice->step).value_or(0)) == 1);
}

Side mask_side(Heap& heap, Value mask, const Node& site) {
  const auto* data = as<Data>(mask);
  if (data != nullptr && data->mask) return *data->mask;
  const Print print = heap.print(mask);
  return {heap.rows.cut(print, {.kind = Cut::Kind::kFilter,
                                .site = &site,
                                .subject = print,
                                .ordered = true,
                                .varies = mask->varies}),
          0};
}

Data select_slice(Interpreter& in, const Data& data, const Slice& slice, const Node& site) {
  Heap& heap = in.heap;
  Value start = bound_value(slice.start);
  Value stop = is<None>(slice.stop) ? nullptr : slice.stop;
  if (data.shape == Data::Shape::kOneRow || data.shape == Data::Shape::kStatistic) {
    return some_rows(heap, blurred(heap, data), mix(heap.print(start), heap.print(stop)), site);
  }
  const bool strides = slice.step != nullptr && std::abs(number_in(slice.step).value_or(0)) != 1;
  if (strides) {
    return some_rows(heap, data,
                     mix(mix(heap.print(start), heap.print(stop)), heap.print(slice.step)), site);
  }
  const auto* length = as<Number>(stop);
  if (length != nullptr && length->length_of == data.rows && !length->negated) stop = nullptr;
  if (start == nullptr && stop == nullptr) return derived(data);
  const auto seam = seam_at(data, start != nullptr ? start : stop);
  if (seam && (start == nullptr || stop == nullptr || data.rows->size() == 2)) {
    Data part = derived(data);
    const auto middle = data.rows->begin() + static_cast<ptrdiff_t>(*seam);
    part.rows = start == nullptr ? heap.rows.of({data.rows->begin(), middle})
                                 : heap.rows.of({middle, data.rows->end()});
    part.called = Called::kNothing;
    return part;
  }
  const Cut cut{
      .kind = Cut::Kind::kSlice,
      .site = &site,
      .subject = mix(print_of(data.rows), data.order),
      .shuffled = data.shuffled_at != nullptr,
      .varies = (start ? start->varies : Variation()) | (stop ? stop->varies : Variation()),
      .across_sources = data.rows->size() > 1,
      .start = bound_of(heap, start),
      .stop = bound_of(heap, stop),
      .shuffled_at = data.shuffled_at};
  Data part = narrowed(
      heap, data, {heap.rows.cut(mix(cut.subject, mix(cut.start.print, cut.stop.print)), cut), 0});
  const auto moves_by_one = [](Value bound) {
    return is<Number>(bound) && bound->varies && !as<Number>(bound)->is_scaled;
  };
  part.is_window = moves_by_one(start) && moves_by_one(stop);
  return part;
}

Data looked_up(Heap& heap, const Data& table, const Data& key) {
  Marks marks =
      table.columns->all_marks().where([](const Mark& mark) { return mark.is_learned(); });
  marks.add(key.columns->all_marks().without(Mark::Kind::kColumn));
  return with_flow(heap, key, {marks});
}

Data select_rows(Interpreter& in, const Data& data, Value key, const Node& site) {
  Heap& heap = in.heap;
  if (const auto* slice = as<Slice>(key)) return select_slice(in, data, *slice, site);
  if (data.shape == Data::Shape::kOneRow) {
    return some_rows(heap, blurred(heap, data), heap.print(key), site);
  }
  const std::optional<Data> chooser = data_in(heap, key);
  if (chooser && chooser->is_part_of_a_row &&
      relate(chooser->rows, data.rows) == Relation::kDisjoint) {
    return looked_up(heap, data, *chooser);
  }
  if (data.is_summary() && chooser && !chooser->mask) {
    const Data found = combined(heap, std::vector{data, *chooser});
    return found.is_summary() ? found : without_origins(heap, found);
  }
  if (data.shape == Data::Shape::kStatistic) return derived(data);
  if (chooser && chooser->shape != Data::Shape::kOneRow && may_be_mask(*chooser, data)) {
    const Side side = mask_side(heap, key, site);
    Columns columns = *data.columns;
    if (chooser->keeps_copies_together) {
      columns.unmark(Mark::Kind::kCopies);
    }
    return with_chooser(heap, narrowed(heap, with_columns(heap, data, std::move(columns)), side),
                        *chooser, side);
  }
  std::optional<Data> picked =
      chooser && !chooser->is_summary() ? by_positions(heap, data, *chooser) : std::nullopt;
  if (picked && picked->rows == data.rows && chooser->shape == Data::Shape::kOneRow) picked.reset();
  if (!picked) picked = some_rows(heap, data, heap.print(key), site, key->varies);
  const bool is_one =
      is<Number>(key) || (chooser && (chooser->shape == Data::Shape::kOneRow ||
                                      (chooser->shape == Data::Shape::kMadeUp && key->varies)));
  // `loaded[0]` is as likely a table as a row.
  if (is_one && picked->shape == Data::Shape::kRows && !(is_blank(data) && number_in(key))) {
    picked->shape = Data::Shape::kOneRow;
  }
  return *picked;
}

Data drop_rows(Interpreter& in, const Data& data, Value key, const Node& site) {
  const std::optional<Data> unwanted = data_in(in.heap, key);
  const std::vector<Side> sides =
      unwanted ? sides_apart(unwanted->rows, data.rows) : std::vector<Side>();
  if (!unwanted || sides.empty()) return some_rows(in.heap, data, ~in.heap.print(key), site);
  const Side rest = other_side(sides.back());
  return with_chooser(in.heap, narrowed(in.heap, data, rest), *unwanted, rest);
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
