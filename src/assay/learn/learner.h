#pragma once

// An Estimator as code: how it wants its columns, and how it is fitted.

#include <span>
#include <vector>

#include "assay/contract/estimator.h"
#include "assay/learn/feature_block.h"
#include "assay/learn/fit_step.h"
#include "assay/learn/linear_terms.h"

namespace assay {

// Some columns of one fold, for trees or for a linear model. Any number of fits may share them.
struct PreparedColumns {
  std::vector<FeatureBlock> blocks{};
  std::vector<LinearTerm> terms{};
};

// Bins columns[rows] and lays them out; see bin_column. Their sources count from `first_source`.
std::vector<FeatureBlock> bin_into_blocks(std::span<const Column> columns,
                                          std::span<const Row> rows, const Labels& train_labels,
                                          size_t first_source = 0);

PreparedColumns prepare_columns(const Estimator& estimator, std::span<const Column> columns,
                                std::span<const Row> rows, const Labels& train_labels,
                                size_t first_source = 0);

struct FitRequest {
  std::vector<const PreparedColumns*> columns;
  const Labels* train;
  size_t test_rows;
  uint64_t fold;  // Fits with the same number draw the same rows.
  BeforeStep before_step;
  std::span<double> gains{};  // See fit_and_predict. Only small boosted trees add to them.
};

// The predictions for the test rows, on a scale that is the same in every fold.
std::vector<float> fit_estimator(const Estimator& estimator, const FitRequest& request);

// How often a fit may call `before_step`.
size_t most_steps(const Estimator& estimator, size_t outputs);

}  // namespace assay
