#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "assay/base/simd.h"
#include "assay/stats/labels.h"
#include "assay/table/column.h"

namespace assay {

// A set of rows is a bitmap, so row counts are padded to whole words.
constexpr size_t kWordRows = 64;

// Where a fold's rows lie in every per-row array of a fit: training rows, padding, test rows,
// padding.
struct RowLayout {
  size_t train = 0;
  size_t test = 0;

  size_t test_begin() const { return round_up(train, kWordRows); }
  size_t size() const { return test_begin() + round_up(test, kWordRows); }
};

constexpr uint8_t kMissingBin = 0;
constexpr size_t kMaxValueBins = 255;

struct BinnedColumn {
  AlignedVector<uint8_t> bins{};  // In RowLayout order. Values take bins 1 to `value_bins`.
  size_t value_bins = 0;
  bool trains_on_missing = false;
  bool unordered = false;
  // Above 1 where there were too many categories to give each a bin.
  float categories_per_bin = 1;
  size_t source = 0;  // The place of its column among those of a fit.

  // The lowest bin and the number of bins that training rows can fall in.
  size_t first_bin() const { return trains_on_missing ? 0 : 1; }
  size_t bin_count() const { return value_bins + 1 - first_bin(); }
};

// Where each row of a text column stands in the column's order.
struct TextOrder {
  std::span<const int32_t> codes;
  std::vector<double> places;  // One a level.

  double operator()(Row row) const {
    return codes[row] == Column::kMissingCode ? std::nan("") : places[codes[row]];
  }
};

// The order of a text column whose training values are often too rare to learn from one by one.
std::optional<TextOrder> order_if_often_rare(const Column& column, std::span<const Row> train_rows);

// Bins column[rows[i]] for every i. The bins are chosen from the training rows alone, which come
// first and have the given labels. Numbers are binned by quantiles and text as categories. Text
// whose values are often too rare to learn from one by one is binned a second time, in order.
std::vector<BinnedColumn> bin_column(const Column& column, std::span<const Row> rows,
                                     const Labels& train_labels);

}  // namespace assay
