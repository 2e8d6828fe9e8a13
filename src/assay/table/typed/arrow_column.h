#pragma once

#include <optional>
#include <string>

#include "assay/table/infer/raw_column.h"

namespace arrow {
class Array;
class DataType;
}  // namespace arrow

namespace assay {

// What the values of an Arrow type become.
enum class ValueKind { kNull, kNumber, kSeconds, kBoolean, kTime, kText, kUnreadable };

ValueKind kind_of(const arrow::DataType& type);

// A column gathered from Arrow arrays of one kind.
class ArrowColumn {
 public:
  explicit ArrowColumn(std::string name) : raw_{std::move(name)} {}

  const std::string& name() const { return raw_.name; }
  ValueKind kind() const { return kind_; }
  size_t size() const { return raw_.rows; }
  bool has_binary() const { return has_binary_; }

  // Announces `rows` more cells, if that is known. Throws Error if the kind is not that of the
  // cells so far.
  void expect(ValueKind kind, size_t rows);
  // `parents` are the structs that hold `array`, whose nulls are its nulls too.
  void add(const arrow::Array& array, std::span<const arrow::Array* const> parents);
  void add_integer(int64_t value);
  // For a value that only a folder's name gives, and whose type is therefore to be inferred.
  void add_untyped(std::string_view cell, size_t rows);

  // Text is left as spellings to be typed; take_column then gives nothing.
  std::optional<Column> take_column();
  RawColumn take_spellings() { return std::move(raw_); }

 private:
  bool add_in_bulk(const arrow::Array& array);
  bool add_labels(const arrow::Array& array);
  void add_cell(const arrow::Array& array, int64_t index);
  void add_missing();
  void add_number(double value);
  template <class Integer>
  void add_whole(Integer value);
  void add_decimal(const std::string& digits);
  void add_bytes(std::string_view bytes);
  void spell_numbers();
  bool is_spelled() const { return raw_.form == RawColumn::Form::kSpellings; }

  RawColumn raw_;
  ValueKind kind_ = ValueKind::kNull;
  bool has_binary_ = false;
};

}  // namespace assay
