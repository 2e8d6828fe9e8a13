#pragma once

#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "assay/base/random.h"
#include "assay/learn/boosting.h"
#include "assay/learn/refitter.h"

namespace assay {

inline std::vector<Row> all_rows(size_t count) {
  std::vector<Row> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

// Whole numbers below `distinct`, a share of them missing.
inline Column random_numbers(Random& random, size_t rows, uint32_t distinct, double missing = 0) {
  std::vector<double> values(rows);
  for (double& value : values) {
    value = random.uniform() < missing ? std::nan("") : random.below(distinct);
  }
  return {"numbers", ColumnType::kInteger, std::move(values)};
}

inline Column as_labels(const Column& numbers) {
  std::vector<std::string> cells(numbers.size());
  for (size_t row = 0; row < cells.size(); ++row) cells[row] = numbers.text(row);
  return text_column("labels", cells);
}

// Trains on the first labels.size() rows and returns the log-odds of the others.
inline std::vector<float> fit_columns(std::span<const Column> columns,
                                      std::span<const uint8_t> labels,
                                      const BoostingSettings& settings = {}, size_t threads = 1) {
  const size_t rows = columns.front().size();
  const Labels train = Labels::binary({labels.begin(), labels.end()});
  const std::vector<FeatureBlock> blocks = bin_into_blocks(columns, all_rows(rows), train);
  return fit_and_predict(pointers_to(blocks), train, rows - labels.size(), settings,
                         [=] { return threads; });
}

}  // namespace assay
