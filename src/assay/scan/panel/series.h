#pragma once

// Columns as the proofs read them: one number a cell, and how exactly it was written down.

#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "assay/scan/context.h"

namespace assay {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

// What a formula expects of a cell. `slack` is how far the rounding of its inputs may have moved
// it.
struct Estimate {
  double value = kNoValue;
  double slack = 0;

  bool known() const { return std::isfinite(value); }
};

// How far a cell may lie from the number that it was written from.
struct Precision {
  double absolute = 0;
  double relative = 0;

  double at(double value) const { return absolute + relative * std::abs(value); }
};

Precision precision_of(const Column& column);

// The number that a text spells, unless it has too many digits for a double.
std::optional<double> spelled_number(std::string_view text);

class Series {
 public:
  enum class Role { kSuspect, kFeature, kLabel, kTime };

  // Text is read as a hash, so that equal cells of two columns are equal numbers.
  Series(const Column& column, Role role);
  // 1 where the column reads as `value`, else 0.
  Series indicator(double value) const;
  // Each text as its place in byte order, as a label encoder numbers it.
  Series numbered() const;
  Series in_days() const;

  double operator[](Row row) const {
    const double cell = codes_.empty() ? values_[row] * scale_ : text_at(row);
    if (!marked_ || std::isnan(cell)) return cell;
    return cell == *marked_ ? 1 : 0;
  }

  std::vector<double> filled_cells(std::span<const Row> rows) const;

  const Column& column() const { return *column_; }
  const std::string& name() const { return column_->name(); }
  Role role() const { return role_; }
  bool is_label() const { return role_ == Role::kLabel; }
  // Whether sums and differences of it mean anything.
  bool is_amount() const { return is_amount_; }

  double tolerance(double cell) const { return precision_.at(cell); }
  // What a cell may add to the slack of an estimate. Whole numbers are taken as they are.
  double error(double cell) const { return is_real_ ? tolerance(cell) : 0; }
  bool agrees(double cell, Estimate estimate) const {
    return std::abs(cell - estimate.value) <= tolerance(estimate.value) + estimate.slack;
  }

 private:
  double text_at(Row row) const;

  const Column* column_;
  Role role_;
  std::span<const double> values_;
  std::span<const int32_t> codes_;
  std::vector<double> of_level_;  // Empty: each text is read when it is needed.
  double scale_ = 1;
  std::optional<double> marked_;
  Precision precision_;
  bool is_amount_;
  bool is_real_;
};

// The ways in which people put the target into a formula: as it is, and as each class's indicator.
// `table` has the dataset's columns, and any rows.
std::vector<Series> label_series(const Dataset& data, const Table& table);

// The labels, the features in the table's order, and the time.
std::vector<Series> all_series(const Scan& scan, const Table& table);

}  // namespace assay
