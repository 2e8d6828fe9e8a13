#pragma once

// Two extracts of one table, brought to the same rows and the same spellings.

#include <optional>
#include <string>
#include <vector>

#include "assay/contract/dataset.h"

namespace assay {

struct MatchedRows {
  std::vector<Row> now{};
  std::vector<Row> then{};
  size_t ambiguous = 0;   // Rows of today's table whose key repeats in either extract.
  std::string problem{};  // Why none could be matched, as a sentence.
};

// Pairs the rows of `now` and `then` that have the same entity and time.
MatchedRows match_rows(const Dataset& data, const Table& now, const Table& then);

// A column's cells in the matched rows, on one scale. NaN is empty.
struct CellPairs {
  std::vector<double> now;
  std::vector<double> then;  // Equal to `now` where only the spelling or the rounding differs.
  bool is_text = false;

  bool changed(size_t i) const {
    return now[i] != then[i] && !(std::isnan(now[i]) && std::isnan(then[i]));
  }
};

// Nothing if the two hold different kinds of value.
std::optional<CellPairs> pair_cells(const Column& now, const Column& then, const MatchedRows& rows);

}  // namespace assay
