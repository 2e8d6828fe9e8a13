#pragma once

// A formula for the target, and in which rows it holds up to the rounding of the cells.

#include <span>
#include <vector>

#include "assay/scan/facts/least_squares.h"
#include "assay/table/column.h"

namespace assay {

enum class TermScale {
  kPlain,
  kEmptyIsZero,  // As a sum that skips empty cells takes them.
  kLogarithm,    // Of the size, which turns a product into a sum. Zero has none.
};

// A column of numbers, or of codes for two values.
struct Term {
  std::span<const double> values{};
  std::span<const int32_t> codes{};

  // NaN if the cell is empty or infinite.
  double at(Row row, TermScale scale = TermScale::kPlain) const;
  std::vector<double> cells(std::span<const Row> rows, TermScale scale) const;
};

enum class RowFit : uint8_t { kEmpty, kHolds, kFails };

class TargetFormula {
 public:
  // `sampled` and `terms` are the rows and columns of the sample that `fit` was made on. Weights
  // that are nearly round are rounded, if the formula then holds as often.
  TargetFormula(const LinearFit& fit, std::span<const Row> sampled, const Term& target,
                std::span<const Term> terms, TermScale scale);

  // NaN if a term is empty.
  double residual(Row row) const;
  RowFit fit_of(Row row) const;

  std::span<const double> weights() const { return weights_; }

 private:
  struct Part {
    Term term;
    double rounding = 0;  // The most by which a cell may have been rounded.
    double mean = 0;
    double deviation = 0;
  };

  double rounding_of(const Part& part, Row row) const;
  double rounding_in(Row row) const;
  RowFit fit_of_zeros(Row row) const;
  bool is_product_negative(Row row) const;
  void try_round_weights(std::span<const Row> rows, std::span<const Row> fitted);

  TermScale scale_;
  Part target_;
  std::vector<Part> parts_;
  std::vector<double> weights_;
  double intercept_;
  double spread_ = 0;            // The target's mean distance from its median.
  double weight_error_;          // In roundings, for each deviation of a term from its mean.
  double rounding_allowed_ = 1;  // Below 1 where cells are so coarse that anything would fit.
  bool negative_factor_ = false;
};

}  // namespace assay
