#include "assay/table/finish.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/table/cells/spelling.h"

namespace assay {
namespace {

size_t filled_cells(const Column& column) {
  size_t filled = 0;
  for (size_t row = 0; row < column.size(); ++row) filled += column.is_missing(row) ? 0 : 1;
  return filled;
}

// Where pandas puts an index that has no name, also after the file was read and saved again.
bool has_index_name(std::string_view name) {
  return name == "Unnamed: 0" || name.starts_with("Unnamed: 0.") ||
         name.starts_with("__index_level_");
}

// Dates, measurements and repeating keys are data, whatever their name.
bool holds_row_labels(const Column& column) {
  if (column.type() != ColumnType::kInteger && !column.is_text()) return false;
  if (filled_cells(column) < column.size()) return false;
  if (column.is_text()) return column.levels().size() == column.size();
  // The counter starts again where frames were joined.
  const std::span<const double> values = column.values();
  size_t steps = 0;
  for (size_t row = 1; row < values.size(); ++row)
    steps += values[row] == values[row - 1] + 1 ? 1 : 0;
  return 10 * (steps + 1) >= 9 * values.size() || distinct_values(column).count() == values.size();
}

bool ends_in_its_sum(const Column& column) {
  if (column.type() != ColumnType::kInteger && column.type() != ColumnType::kReal) return false;
  double sum = 0;
  for (const double value : column.values().first(column.size() - 1)) {
    sum += std::isnan(value) ? 0 : value;
  }
  return sum != 0 && std::isfinite(sum) &&
         std::abs(column.values().back() - sum) <= 1e-3 * std::abs(sum);
}

bool ends_in_total_label(const Column& column) {
  if (!column.is_text() || column.is_missing(column.size() - 1)) return false;
  constexpr auto kLabels = std::to_array<std::string_view>(
      {"total", "totals", "grand total", "sum", "subtotal", "summe", "gesamt", "totale", "totaal"});
  std::string_view label = column.levels()[column.codes().back()];
  take_suffix(label, ":");
  return std::ranges::any_of(kLabels, [&](auto total) { return spells(label, total); }) &&
         std::ranges::count(column.codes(), column.codes().back()) == 1;
}

void check_for_totals(std::span<const Column> columns, Notes& notes) {
  const auto labelled = std::ranges::find_if(columns, ends_in_total_label);
  if (labelled == columns.end()) return;
  const std::string label = quote(labelled->text(labelled->size() - 1));
  const auto summed = std::ranges::find_if(columns, ends_in_its_sum);
  if (summed == columns.end()) {
    notes.add(fmt::format("The last row is labelled {} and was read as data.", label));
    return;
  }
  throw Error("TOTAL_ROW",
              fmt::format("the last row is labelled {} and holds the sum of column {}", label,
                          quote(summed->name())),
              "Delete the row of totals: it would be taken for an observation.");
}

}  // namespace

std::string unnamed_column(size_t index) { return fmt::format("Unnamed: {}", index); }

void check_distinct_names(std::span<const std::string> names, const std::string& place) {
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : names) {
    if (seen.insert(name).second) continue;
    throw Error("DUPLICATE_COLUMN", fmt::format("{}two columns are named {}", place, quote(name)),
                "Give each column a name of its own, in one header row.");
  }
}

Table finish_table(std::vector<Column> columns, Notes& notes) {
  if (columns.empty() || columns.front().size() == 0) {
    throw Error("EMPTY_FILE", columns.empty() ? "it has no columns to read" : "it has no data rows",
                "Check the step that wrote the file.");
  }
  check_for_totals(columns, notes);
  std::vector<Column> kept;
  for (size_t i = 0; i < columns.size(); ++i) {
    const std::string& name = columns[i].name();
    const bool is_unnamed = name == unnamed_column(i);
    const bool may_go = !kept.empty() || i + 1 < columns.size();
    if (may_go && has_index_name(name) && holds_row_labels(columns[i])) {
      notes.add("An index without a name only labels the rows and was left out: {}.", name);
    } else if (may_go && is_unnamed && filled_cells(columns[i]) == 0) {
      notes.add("Columns with neither a name nor values were left out.");
    } else {
      if (is_unnamed) notes.add("Columns that have values but no name were kept as {}.", name);
      kept.push_back(std::move(columns[i]));
    }
  }
  return Table(std::move(kept));
}

}  // namespace assay
