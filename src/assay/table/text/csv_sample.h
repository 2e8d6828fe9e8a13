#pragma once

#include <exception>
#include <span>
#include <string>
#include <vector>

#include "assay/table/text/rows.h"

namespace assay {

struct SampleRow {
  std::vector<std::string> cells{};
  size_t line = 0;
  size_t end = 0;  // The byte after it.
  size_t next_line = 0;
  bool follows_blank_row = false;
};

// The first rows that are not blank, as one separator cuts them.
struct CsvSample {
  char separator = ',';
  std::vector<SampleRow> rows{};
  std::exception_ptr fault{};  // What ended it early.
};

CsvSample sample_rows(const Block& head, char separator);

// Whether the cell is a number or a date.
bool is_value_cell(std::string_view cell);

// Whether the first row has numbers or dates wherever the rows below do, and so names nothing.
bool starts_with_data(std::span<const SampleRow> rows);

// Whether the first row gives units or a second name to columns of numbers or dates.
bool starts_with_units(std::span<const SampleRow> rows);

// Whether the first row has only words, some of them above columns of numbers or dates.
bool starts_with_words_above_values(std::span<const SampleRow> rows, size_t least_columns);

}  // namespace assay
