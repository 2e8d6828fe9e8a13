#include "assay/table/text/csv_sample.h"

#include <algorithm>

#include "assay/base/error.h"
#include "assay/table/cells/date.h"
#include "assay/table/cells/number.h"
#include "assay/table/limits.h"
#include "assay/table/text/csv_scanner.h"

namespace assay {
namespace {

constexpr size_t kSampleRows = 200;
constexpr size_t kSampleCells = 50'000;
constexpr size_t kLeastSampleRows = 8;

bool is_absent(std::string_view cell) { return cell.empty() || is_missing_mark(cell); }

bool has_only_values_below(std::span<const SampleRow> rows, size_t column) {
  bool has_value = false;
  for (const SampleRow& row : rows.subspan(1)) {
    if (column >= row.cells.size() || is_absent(row.cells[column])) continue;
    if (!is_value_cell(row.cells[column])) return false;
    has_value = true;
  }
  return has_value;
}

// Columns are named 0, 1, 2 by pandas, and by year, date or wavelength in wide tables.
bool could_be_names(std::span<const std::string_view> cells) {
  std::vector<double> values;
  size_t dates = 0;
  for (const std::string_view cell : cells) {
    const std::optional<Number> number = parse_number(cell, '.');
    if (number) values.push_back(number->value);
    dates += parse_date(cell) ? 1 : 0;
  }
  if (dates == cells.size()) return dates > 1;
  if (values.size() < cells.size()) return false;
  if (std::ranges::adjacent_find(values, std::greater_equal()) != values.end()) return false;
  const auto is_year = [](double v) { return v >= 1900 && v <= 2100 && v == static_cast<int>(v); };
  const bool counts_up = values.back() - values.front() == static_cast<double>(values.size() - 1);
  return values.size() >= 8 || std::ranges::all_of(values, is_year) ||
         (counts_up && (values.front() == 0 || values.size() >= 4));
}

}  // namespace

CsvSample sample_rows(const Block& head, char separator) {
  CsvSample sample{separator};
  std::string text = head.text;
  CsvScanner scanner(text, 0, 1, separator, head.is_last);
  std::vector<Cell> cells;
  size_t total = 0;
  bool follows_blank_row = false;
  try {
    for (size_t line = 1; sample.rows.size() < kSampleRows && scanner.next_row(cells);
         line = scanner.line(), cells.clear()) {
      if (std::ranges::all_of(cells, [&](Cell cell) { return cell.in(text).empty(); })) {
        follows_blank_row = true;
        continue;
      }
      check_table_size(0, cells.size());
      SampleRow row{{}, line, scanner.position(), scanner.line(), follows_blank_row};
      for (const Cell cell : cells) row.cells.emplace_back(cell.in(text));
      sample.rows.push_back(std::move(row));
      follows_blank_row = false;
      total += cells.size();
      if (total > kSampleCells && sample.rows.size() >= kLeastSampleRows) break;
    }
  } catch (const Error&) {
    sample.fault = std::current_exception();
  }
  return sample;
}

bool is_value_cell(std::string_view cell) {
  return parse_number(cell, '.') || parse_number(cell, ',') || parse_date(cell);
}

bool starts_with_data(std::span<const SampleRow> rows) {
  std::vector<std::string_view> values;
  const std::vector<std::string>& first = rows.front().cells;
  for (size_t column = 0; column < first.size(); ++column) {
    if (is_absent(first[column]) || !has_only_values_below(rows, column)) continue;
    if (!is_value_cell(first[column])) return false;
    values.emplace_back(first[column]);
  }
  return !values.empty() && !could_be_names(values);
}

bool starts_with_units(std::span<const SampleRow> rows) {
  if (starts_with_words_above_values(rows, 2)) return true;
  // A dash means "no unit" here, in a row that has nothing else to say.
  const std::vector<std::string>& first = rows.front().cells;
  size_t units = 0;
  for (size_t column = 0; column < first.size(); ++column) {
    const std::string& cell = first[column];
    if (cell.empty()) continue;
    const bool is_word = !is_missing_mark(cell) && !is_value_cell(cell);
    if (cell != "-" && !(is_word && has_only_values_below(rows, column))) return false;
    ++units;
  }
  return units > 1;
}

bool starts_with_words_above_values(std::span<const SampleRow> rows, size_t least_columns) {
  const std::vector<std::string>& first = rows.front().cells;
  if (std::ranges::any_of(first, is_value_cell)) return false;
  size_t found = 0;
  for (size_t column = 0; column < first.size() && found < least_columns; ++column) {
    found += !is_absent(first[column]) && has_only_values_below(rows, column) ? 1 : 0;
  }
  return found == least_columns;
}

}  // namespace assay
