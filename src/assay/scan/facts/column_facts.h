#pragma once

#include <limits>

#include "assay/base/name_words.h"
#include "assay/table/column.h"

namespace assay {

// What one pass over a column tells, whatever the target.
struct ColumnFacts {
  NameWords name{};
  size_t filled = 0;
  size_t missing = 0;
  double least = std::numeric_limits<double>::infinity();  // Not for text.
  double greatest = -std::numeric_limits<double>::infinity();
  bool varies = false;  // Among the filled cells.
  bool identifier = false;
};

ColumnFacts describe_column(const Column& column);

// Of the filled cells. It may have to sort them, so it is not among the facts.
size_t count_distinct(const Column& column, const ColumnFacts& facts);

}  // namespace assay
