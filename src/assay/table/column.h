#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

using Row = uint32_t;

// A double holds every whole number up to this one.
constexpr int64_t kLargestExactInteger = int64_t{1} << 53;

constexpr double kSecondsPerDay = 86400;

enum class ColumnType {
  kInteger,  // Whole numbers that a double holds exactly. Longer ids are text.
  kReal,
  kBoolean,  // 0 and 1.
  kTime,     // Seconds since 1970-01-01 UTC.
  kText,
};

std::string_view name_of(ColumnType type);

// An immutable column. Text is stored as codes into its distinct values and all else as doubles,
// so code that computes on columns has two cases. Copies share their storage.
class Column {
 public:
  static constexpr int32_t kMissingCode = -1;

  // NaN is missing. `owner` keeps `values` alive.
  Column(std::string name, ColumnType type, std::span<const double> values,
         std::shared_ptr<const void> owner);
  Column(std::string name, ColumnType type, std::vector<double> values);
  // `levels` are distinct, all used, and in byte order.
  Column(std::string name, std::vector<int32_t> codes, std::vector<std::string> levels);
  // Integers 0, 1, ... that stand for `labels`: an order over numbers too long for a double.
  static Column ranked(std::string name, std::vector<double> ranks,
                       std::vector<std::string> labels);

  const std::string& name() const { return name_; }
  ColumnType type() const { return type_; }
  bool is_text() const { return type_ == ColumnType::kText; }
  size_t size() const { return is_text() ? codes_.size() : values_.size(); }

  // Empty for text.
  std::span<const double> values() const { return values_; }
  // Empty for all but text.
  std::span<const int32_t> codes() const { return codes_; }
  std::span<const std::string> levels() const { return levels_; }
  // Empty for all but a ranked column.
  std::span<const std::string> rank_labels() const;

  bool is_missing(size_t row) const {
    return is_text() ? codes_[row] == kMissingCode : std::isnan(values_[row]);
  }

  // Equal for equal cells of this column, two empty ones included.
  uint64_t cell_key(size_t row) const {
    if (is_text()) return static_cast<uint64_t>(codes_[row]);
    // Adding zero turns -0 into 0.
    return std::isnan(values_[row]) ? ~uint64_t{0} : std::bit_cast<uint64_t>(values_[row] + 0.0);
  }
  bool same_cell(size_t a, size_t b) const { return cell_key(a) == cell_key(b); }

  // A cell as a person would write it (ISO 8601 for time); empty if missing.
  std::string text(size_t row) const;

  // A copy of the given rows, in the given order.
  Column take(std::span<const Row> rows) const;

 private:
  std::string name_;
  ColumnType type_;
  std::span<const double> values_;
  std::span<const int32_t> codes_;
  std::span<const std::string> levels_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const std::vector<std::string>> rank_labels_;
};

// An integer column if every value is a whole number that a double holds exactly, else a real one.
Column number_column(std::string name, std::vector<double> values);

// A text column from its cells; an empty cell is missing.
Column text_column(std::string name, std::span<const std::string> cells);

// A column's distinct values, numbered in ascending order.
struct Distinct {
  std::vector<int32_t> codes;   // One a row; Column::kMissingCode where missing.
  std::vector<Row> first_rows;  // One a value: the first row that holds it.

  size_t count() const { return first_rows.size(); }
};

Distinct distinct_values(const Column& column);

}  // namespace assay
