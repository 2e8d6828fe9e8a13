#pragma once

#include <algorithm>
#include <string_view>

#include "assay/scan/panel/panel.h"

namespace assay {

enum class Statistic {
  kMean,
  kSum,
  kMax,
  kMin,
  kLast,
  kMedian,
  kStd,
  kPopulationStd,
  kVariance,
  kRange,
  kCount,  // Of the filled cells.
};

// As a sentence names it: "maximum".
std::string_view name_of(Statistic statistic);

// Statistics of the cells added so far. Like pandas and SQL, it skips empty ones.
class Summary {
 public:
  explicit Summary(const Series& source) : source_(&source) {}
  Summary(const Series& source, Timeline rows) : source_(&source) {
    for (const Row row : rows) add(row);
  }

  void add(Row row) {
    const double cell = (*source_)[row];
    if (std::isnan(cell)) return;
    if (count_++ == 0) first_ = cell;
    last_ = cell;
    sum_ += cell - first_;
    squares_ += (cell - first_) * (cell - first_);
    least_ = std::min(least_, cell);
    greatest_ = std::max(greatest_, cell);
  }

  size_t count() const { return count_; }
  bool varies() const { return least_ < greatest_; }
  // The median is of `rows`, which must be those that were added.
  Estimate get(Statistic statistic, Timeline rows = {}) const;

 private:
  const Series* source_;
  size_t count_ = 0;
  double first_ = 0;
  double last_ = 0;
  // About the first cell, so that large values do not cancel.
  double sum_ = 0;
  double squares_ = 0;
  double least_ = std::numeric_limits<double>::infinity();
  double greatest_ = -std::numeric_limits<double>::infinity();
};

}  // namespace assay
