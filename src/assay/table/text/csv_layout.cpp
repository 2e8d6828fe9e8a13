#include "assay/table/text/csv_layout.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/table/limits.h"
#include "assay/table/text/csv_sample.h"

namespace assay {
namespace {

// One way to see a table in a sample.
struct Candidate {
  CsvSample sample;
  size_t width = 1;
  size_t header = 0;
  size_t fitting_rows = 0;  // Zero if the separator does not give a header of several cells.

  std::span<const SampleRow> table() const { return std::span(sample.rows).subspan(header); }
};

size_t count_filled(const SampleRow& row) {
  return row.cells.size() - std::ranges::count(row.cells, "");
}

size_t filled_width(const SampleRow& row) {
  size_t width = row.cells.size();
  while (row.cells[width - 1].empty()) --width;
  return width;
}

// The commonest width above one, the earliest if several tie.
size_t usual_width(std::span<const SampleRow> rows) {
  std::map<size_t, size_t> counts;
  for (const SampleRow& row : rows) counts[row.cells.size()] += row.cells.size() > 1 ? 1 : 0;
  const auto count = [&](const SampleRow& row) { return counts[row.cells.size()]; };
  return std::ranges::max_element(rows, {}, count)->cells.size();
}

// A title, a note on the export, or a row of group names.
bool could_be_title(const SampleRow& row, size_t width, size_t used_width, bool is_set_apart) {
  const std::string& first = row.cells.front();
  const bool is_narrow = row.cells.size() < used_width;
  if (is_narrow && (is_set_apart || first.starts_with('#'))) return true;
  if (first.ends_with(':') && count_filled(row) <= 2) return true;
  if (row.cells.size() > width) return first.starts_with('#');
  // pandas leaves the cell above its index empty.
  if (first.empty() && !is_narrow && count_filled(row) + 1 == used_width) return false;
  return count_filled(row) <= used_width / 2 || (is_set_apart && count_filled(row) < used_width);
}

size_t find_header(std::span<const SampleRow> rows, size_t width) {
  size_t used_width = 0;
  size_t last_gap = 0;
  for (const SampleRow& row : rows) {
    if (row.cells.size() == width) used_width = std::max(used_width, filled_width(row));
  }
  // A blank row sets apart what is above it only if names follow.
  for (size_t i = 1; i < rows.size() && last_gap == 0; ++i) {
    if (rows[i].follows_blank_row && count_filled(rows[i]) + 1 >= used_width &&
        starts_with_words_above_values(rows.subspan(i), 1)) {
      last_gap = i;
    }
  }
  // Such as "Generated,2024-01-01," above three columns.
  const auto is_remark = [&](size_t row) {
    return count_filled(rows[row]) < used_width &&
           std::ranges::any_of(rows[row].cells, is_value_cell) &&
           count_filled(rows[row + 1]) == used_width &&
           starts_with_words_above_values(rows.subspan(row + 1), 1);
  };
  size_t header = 0;
  while (header + 1 < rows.size() &&
         (could_be_title(rows[header], width, used_width, header < last_gap) ||
          (header > 0 && is_remark(header)))) {
    ++header;
  }
  // If data comes next, a row that was passed over is the header, short as it is.
  const auto is_names = [&](size_t row) {
    return std::ranges::none_of(rows[row].cells, is_value_cell) ||
           (rows[row - 1].cells.size() < width && !starts_with_data(rows.subspan(row))) ||
           starts_with_words_above_values(rows.subspan(row), 1);
  };
  while (header > 0 && !is_names(header)) --header;
  return header;
}

Candidate try_separator(const Block& head, char separator) {
  Candidate candidate{sample_rows(head, separator)};
  const std::span<const SampleRow> rows = candidate.sample.rows;
  if (rows.empty()) return candidate;
  const size_t width = usual_width(rows);
  candidate.header = width > 1 ? find_header(rows, width) : 0;
  const SampleRow& header = rows[candidate.header];
  candidate.width = header.cells.size();
  if (candidate.width == 1) {
    const bool has_title = candidate.header == 0 && rows.size() > 2 && rows[1].follows_blank_row &&
                           starts_with_words_above_values(rows.subspan(1), 1);
    if (has_title) candidate.header = 1;
    return candidate;
  }
  // Some programs end the header, or all rows but the header, with a separator.
  const auto fits = [&](const SampleRow& row) { return row.cells.size() == width; };
  const std::span<const SampleRow> body = candidate.table().subspan(1);
  const auto stays_under_header = [&](const SampleRow& row) {
    return fits(row) && filled_width(row) <= header.cells.size();
  };
  if (filled_width(header) <= width && std::ranges::all_of(body, stays_under_header)) {
    candidate.width = width;
  }
  candidate.fitting_rows = std::max<size_t>(1, std::ranges::count_if(candidate.table(), fits));
  return candidate;
}

// Commas abound inside cells, so another separator wins a tie unless it gives far fewer columns.
bool is_better(const Candidate& other, const Candidate& best) {
  if (other.fitting_rows == 0 || best.fitting_rows == 0) return other.fitting_rows > 0;
  // What one takes for a title is the other's header, with a row to match.
  const std::span<const SampleRow> table = other.table();
  if (table[0].line < best.table()[0].line && table.size() > 1 &&
      table[1].cells.size() == other.width)
    return true;
  if (other.fitting_rows != best.fitting_rows) return other.fitting_rows > best.fitting_rows;
  if (other.header != best.header) return other.header < best.header;
  return other.width * (best.sample.separator == ',' ? 2 : 1) > best.width;
}

Candidate best_candidate(const Block& head) {
  Candidate best = try_separator(head, ',');
  for (const char separator : {';', '\t', '|'}) {
    if (head.text.find(separator) == std::string::npos) continue;
    Candidate other = try_separator(head, separator);
    if (is_better(other, best)) best = std::move(other);
  }
  return best;
}

void check_header(std::span<const SampleRow> table) {
  if (starts_with_data(table)) {
    throw Error("NO_HEADER",
                fmt::format("line {} holds data, not column names: {}", table[0].line,
                            quote_all(table[0].cells, 3)),
                "Add a first line that names the columns.");
  }
  if (table.size() > 3 && table[1].cells != table[0].cells && starts_with_units(table.subspan(1))) {
    throw Error("SECOND_HEADER",
                fmt::format("line {} looks like units or a second header, not data: {}",
                            table[1].line, quote_all(table[1].cells, 4)),
                "Keep one row of column names above the data.");
  }
}

std::string separator_name(char separator) {
  if (separator == ';') return "semicolons";
  return separator == '\t' ? "tabs" : "pipes";
}

}  // namespace

CsvLayout find_layout(const Block& head, std::optional<char> separator) {
  const Candidate best = separator ? try_separator(head, *separator) : best_candidate(head);
  if (best.sample.rows.empty()) {
    if (best.sample.fault) std::rethrow_exception(best.sample.fault);
    if (head.is_last)
      throw Error("EMPTY_FILE", "it is empty", "Check the step that wrote the file.");
    throw Error("ROW_TOO_LONG",
                fmt::format("no row ends in the first {} MB", head.text.size() >> 20),
                "Check that this is a table, and look for a quote that does not close.");
  }
  check_header(best.table());
  const SampleRow& header = best.table().front();
  CsvLayout layout{best.sample.separator, header.cells, header.line, header.end, header.next_line};
  layout.header.resize(best.width);
  if (!separator && layout.separator != ',') {
    layout.notes.add(fmt::format("Cells are separated by {}.", separator_name(layout.separator)));
  }
  if (best.header > 0) {
    const auto& title = best.sample.rows.front().cells;
    layout.notes.add(fmt::format("The header is on line {}; {} above it {} skipped, from {}.",
                                 header.line, count_of(best.header, "title row"),
                                 best.header == 1 ? "was" : "were",
                                 quote(*std::ranges::find_if_not(title, &std::string::empty))));
  }
  return layout;
}

}  // namespace assay
