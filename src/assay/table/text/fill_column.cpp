#include "assay/table/text/fill_column.h"

namespace assay {
namespace {

struct ColumnCells {
  const Block& block;
  size_t index;
  size_t expected_rows;

  template <class Predicate>
  bool all(Predicate accepts) const {
    // The text is in the cache of the core that read it.
    constexpr size_t kAhead = 12;
    for (size_t row = 0; row < block.rows; ++row) {
      if (row + kAhead < block.rows) block.prefetch(row + kAhead, index);
      if (!accepts(block.cell(row, index))) return false;
    }
    return true;
  }

  // Room that is never written costs no memory, while growing costs a copy.
  template <class T>
  void make_room(std::vector<T>& cells, size_t rows, T missing) const {
    if (rows + block.rows > cells.capacity()) {
      cells.reserve(std::max({expected_rows, rows + block.rows, rows + rows / 2}));
    }
    cells.resize(rows, missing);
  }
};

// False if a cell does not fit the column's form.
bool append_cells(RawColumn& column, const ColumnCells& cells) {
  if (column.form == RawColumn::Form::kSpellings) {
    cells.make_room(column.codes, column.rows, Column::kMissingCode);
    return cells.all([&](std::string_view cell) {
      column.add_spelling(cell);
      return true;
    });
  }
  Reading& reading = column.reading;
  cells.make_room(reading.values, column.rows, kMissingValue);
  if (column.form == RawColumn::Form::kDates) {
    return cells.all([&](std::string_view cell) { return reading.add_settled_date(cell); });
  }
  return cells.all([&](std::string_view cell) { return reading.add_number(cell); }) &&
         !reading.tally.has(Number::kLeadingZero);
}

void choose_form(RawColumn& column, const ColumnCells& cells, const DateFormat& format) {
  using Form = RawColumn::Form;
  const auto fits = [&](Form form, char decimal) {
    column.form = form;
    column.reading = {.decimal = decimal};
    return append_cells(column, cells);
  };
  const auto fits_numbers = [&](char decimal) {
    return fits(Form::kNumbers, decimal) &&
           (column.reading.tally.is_empty() || column.reading.holds_quantities());
  };
  // A pattern from the user overrules what the cells would mean without it.
  const bool may_match = format.has_pattern() && cells.all([&](std::string_view cell) {
    return cell.empty() || is_missing_mark(cell) || format.match(cell);
  });
  if (!may_match && (fits_numbers('.') || fits_numbers(',') || fits(Form::kDates, '.'))) return;
  fits(Form::kSpellings, '.');
}

}  // namespace

void fill_column(RawColumn& column, const Block& block, size_t index, size_t expected_rows,
                 const DateFormat& format) {
  const ColumnCells cells{block, index, expected_rows};
  if (column.form == RawColumn::Form::kBlank) {
    if (!cells.all([](std::string_view cell) { return cell.empty(); })) {
      choose_form(column, cells, format);
    }
  } else if (column.form != RawColumn::Form::kLost && !append_cells(column, cells)) {
    column.form = RawColumn::Form::kLost;
    column.reading = {};
  }
  column.rows += block.rows;
}

}  // namespace assay
