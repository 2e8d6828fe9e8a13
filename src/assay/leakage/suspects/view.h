#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "assay/leakage/suspects/sample.h"
#include "assay/stats/coded.h"

namespace assay {

// A column as the screens see it: its cells in the sample, numbered and coarsely binned.
struct View {
  static constexpr size_t kBins = 64;

  View(const Column& whole, const Sample& sample);
  // Of a column that has one cell a place.
  static View of_places(const Column& cells) { return {cells, cells}; }

  Coded coded() const { return {values.codes, values.count()}; }
  // Text, or a few whole numbers that may well be codes.
  bool is_categorical() const;
  // The column, and one of its cells, as a sentence names them.
  std::string subject() const;
  std::string spell(Row row) const;

  Column column;  // Of every row.
  Distinct values;
  std::vector<size_t> sizes;  // Of each value, then of the empty cells.
  std::vector<uint8_t> bins;  // Bin 0 is empty cells. Numbers are in order, and text largest first.

  size_t index = 0;  // In the table.
  bool accusable = true;
  bool personal = false;   // Its cells must stay out of the report.
  bool is_delay = false;   // A date, as seconds after the prediction time.
  bool is_phrase = false;  // Its name is ours, and not the table's.

 private:
  View(Column whole, const Column& cells);
};

// For each place, the mean of `amounts` over the others in its bin, less the mean of all.
std::vector<double> means_by_bin(const View& view, std::span<const double> amounts);

}  // namespace assay
