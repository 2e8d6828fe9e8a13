#include "assay/table/typed/arrow_column.h"

#include <algorithm>
#include <cmath>

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/util/float16.h>
#include <arrow/util/utf8.h>
#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/simd.h"
#include "assay/base/text.h"
#include "assay/table/cells/spelling.h"

namespace assay {
namespace {

template <class Array>
const Array& as(const arrow::Array& array) {
  return static_cast<const Array&>(array);
}

template <class T>
T stored(const arrow::Array& array, int64_t index) {
  return array.data()->GetValues<T>(1)[index];
}

template <class Type>
double in_seconds(const arrow::Array& array, int64_t index) {
  int64_t per_second = 1;
  for (int unit = static_cast<const Type&>(*array.type()).unit(); unit > 0; --unit) {
    per_second *= 1000;
  }
  const auto ticks = stored<typename Type::c_type>(array, index);
  if (array.type_id() != arrow::Type::TIMESTAMP) {
    return static_cast<double>(ticks) / static_cast<double>(per_second);
  }
  // Whole seconds and the fraction apart, which gives the same double as the time written as text.
  const int64_t rest = ticks % per_second;
  const int64_t whole = ticks / per_second - (rest < 0 ? 1 : 0);
  return static_cast<double>(whole) +
         static_cast<double>(rest < 0 ? rest + per_second : rest) / static_cast<double>(per_second);
}

// For the types whose every value fits a double.
double number_at(const arrow::Array& array, int64_t index) {
  using arrow::Type;
  switch (array.type_id()) {
    case Type::BOOL:
      return as<arrow::BooleanArray>(array).Value(index) ? 1 : 0;
    case Type::INT8:
      return stored<int8_t>(array, index);
    case Type::INT16:
      return stored<int16_t>(array, index);
    case Type::INT32:
      return stored<int32_t>(array, index);
    case Type::UINT8:
      return stored<uint8_t>(array, index);
    case Type::UINT16:
      return stored<uint16_t>(array, index);
    case Type::UINT32:
      return stored<uint32_t>(array, index);
    case Type::HALF_FLOAT:
      return arrow::util::Float16::FromBits(stored<uint16_t>(array, index)).ToDouble();
    case Type::FLOAT:
      return stored<float>(array, index);
    case Type::DOUBLE:
      return stored<double>(array, index);
    case Type::DATE32:
      return kSecondsPerDay * stored<int32_t>(array, index);
    case Type::DATE64:
      return static_cast<double>(stored<int64_t>(array, index)) / 1000;
    case Type::TIMESTAMP:
      return in_seconds<arrow::TimestampType>(array, index);
    case Type::DURATION:
      return in_seconds<arrow::DurationType>(array, index);
    case Type::TIME32:
      return in_seconds<arrow::Time32Type>(array, index);
    case Type::TIME64:
      return in_seconds<arrow::Time64Type>(array, index);
    default:
      return kMissingValue;
  }
}

template <class Integer>
bool is_too_long_for_a_double(Integer value) {
  return std::cmp_greater(value, kLargestExactInteger) ||
         std::cmp_less(value, -kLargestExactInteger);
}

// False, with nothing appended, if an integer is too long for a double.
template <class T>
bool append_numbers(const arrow::Array& array, std::vector<double>& values) {
  const std::span<const T> cells(array.data()->GetValues<T>(1), array.length());
  if constexpr (std::is_same_v<T, int64_t>) {
    if (std::ranges::any_of(cells, is_too_long_for_a_double<T>)) return false;
  }
  const size_t first = values.size();
  values.insert(values.end(), cells.begin(), cells.end());
  if (array.null_count() == 0) return true;
  for (int64_t row = 0; row < array.length(); ++row) {
    if (array.IsNull(row)) values[first + row] = kMissingValue;
  }
  return true;
}

// The array and place that hold a cell's value, behind dictionaries and extension types.
std::pair<const arrow::Array*, int64_t> resolve(const arrow::Array* array, int64_t index) {
  while (array->IsValid(index)) {
    if (array->type_id() == arrow::Type::DICTIONARY) {
      index = as<arrow::DictionaryArray>(*array).GetValueIndex(index);
      array = as<arrow::DictionaryArray>(*array).dictionary().get();
    } else if (array->type_id() == arrow::Type::EXTENSION) {
      array = as<arrow::ExtensionArray>(*array).storage().get();
    } else {
      return {array, index};
    }
  }
  return {nullptr, 0};
}

}  // namespace

ValueKind kind_of(const arrow::DataType& type) {
  using arrow::Type;
  const arrow::DataType* plain = &type;
  while (plain->id() == Type::DICTIONARY || plain->id() == Type::EXTENSION) {
    plain = plain->id() == Type::DICTIONARY
                ? static_cast<const arrow::DictionaryType*>(plain)->value_type().get()
                : static_cast<const arrow::ExtensionType*>(plain)->storage_type().get();
  }
  const Type::type id = plain->id();
  if (id == Type::NA) return ValueKind::kNull;
  if (id == Type::BOOL) return ValueKind::kBoolean;
  if (arrow::is_numeric(id) || arrow::is_decimal(id)) return ValueKind::kNumber;
  if (id == Type::DATE32 || id == Type::DATE64 || id == Type::TIMESTAMP) return ValueKind::kTime;
  if (id == Type::TIME32 || id == Type::TIME64 || id == Type::DURATION) return ValueKind::kSeconds;
  if (arrow::is_base_binary_like(id) || arrow::is_binary_view_like(id) ||
      id == Type::FIXED_SIZE_BINARY) {
    return ValueKind::kText;
  }
  return ValueKind::kUnreadable;
}

void ArrowColumn::expect(ValueKind kind, size_t rows) {
  if (kind != ValueKind::kNull && kind != kind_) {
    if (kind_ != ValueKind::kNull) {
      throw Error("SCHEMA_MISMATCH", "column " + quote(name()) + " has another type than before",
                  "Write all files of the folder with one schema.");
    }
    kind_ = kind;
    if (kind == ValueKind::kText) spell_numbers();
  }
  const auto reserve = [&](auto& cells) {
    if (size() + rows <= cells.capacity()) return;
    cells.reserve(std::max(size() + rows, 2 * size()));
    ask_for_huge_pages(cells.data(), (size() + rows) * sizeof(cells.front()));
  };
  if (is_spelled()) {
    reserve(raw_.codes);
  } else {
    reserve(raw_.reading.values);
  }
}

void ArrowColumn::add(const arrow::Array& array, std::span<const arrow::Array* const> parents) {
  raw_.rows += array.length();
  if (parents.empty() && add_in_bulk(array)) return;
  for (int64_t row = 0; row < array.length(); ++row) {
    const auto [holder, index] = resolve(&array, row);
    if (holder &&
        std::ranges::all_of(parents, [&](auto* parent) { return parent->IsValid(row); })) {
      add_cell(*holder, index);
    } else {
      add_missing();
    }
  }
}

// The common types, without asking each cell what it is. False if the array is of no such type.
bool ArrowColumn::add_in_bulk(const arrow::Array& array) {
  using arrow::Type;
  if (is_spelled()) return array.type_id() == Type::DICTIONARY && add_labels(array);
  switch (array.type_id()) {
    case Type::DOUBLE:
      return append_numbers<double>(array, raw_.reading.values);
    case Type::FLOAT:
      return append_numbers<float>(array, raw_.reading.values);
    case Type::INT64:
      return append_numbers<int64_t>(array, raw_.reading.values);
    case Type::INT32:
      return append_numbers<int32_t>(array, raw_.reading.values);
    default:
      return false;
  }
}

// Each label is looked up where it is first used, and only there.
bool ArrowColumn::add_labels(const arrow::Array& array) {
  const auto& coded = as<arrow::DictionaryArray>(array);
  const arrow::Array& labels = *coded.dictionary();
  if (labels.length() > array.length() || labels.null_count() > 0 ||
      !arrow::is_base_binary_like(labels.type_id())) {
    return false;
  }
  std::vector<std::optional<int32_t>> code_of(labels.length());
  for (int64_t row = 0; row < array.length(); ++row) {
    if (array.IsNull(row)) {
      add_missing();
      continue;
    }
    const int64_t label = coded.GetValueIndex(row);
    if (std::optional<int32_t>& code = code_of[label]; code) {
      raw_.codes.push_back(*code);
    } else {
      add_cell(labels, label);
      code = raw_.codes.back();
    }
  }
  return true;
}

void ArrowColumn::add_cell(const arrow::Array& array, int64_t index) {
  using arrow::Type;
  switch (array.type_id()) {
    case Type::INT64:
      add_whole(stored<int64_t>(array, index));
      break;
    case Type::UINT64:
      add_whole(stored<uint64_t>(array, index));
      break;
    case Type::DECIMAL32:
      add_decimal(as<arrow::Decimal32Array>(array).FormatValue(index));
      break;
    case Type::DECIMAL64:
      add_decimal(as<arrow::Decimal64Array>(array).FormatValue(index));
      break;
    case Type::DECIMAL128:
      add_decimal(as<arrow::Decimal128Array>(array).FormatValue(index));
      break;
    case Type::DECIMAL256:
      add_decimal(as<arrow::Decimal256Array>(array).FormatValue(index));
      break;
    case Type::STRING:
    case Type::BINARY:
      add_bytes(as<arrow::BinaryArray>(array).GetView(index));
      break;
    case Type::LARGE_STRING:
    case Type::LARGE_BINARY:
      add_bytes(as<arrow::LargeBinaryArray>(array).GetView(index));
      break;
    case Type::STRING_VIEW:
    case Type::BINARY_VIEW:
      add_bytes(as<arrow::BinaryViewArray>(array).GetView(index));
      break;
    case Type::FIXED_SIZE_BINARY:
      add_bytes(as<arrow::FixedSizeBinaryArray>(array).GetView(index));
      break;
    default:
      add_number(number_at(array, index));
  }
}

void ArrowColumn::add_missing() { add_number(kMissingValue); }

void ArrowColumn::add_number(double value) {
  if (is_spelled()) {
    raw_.add_spelling(std::isnan(value) ? "" : fmt::format("{}", value));
  } else {
    raw_.reading.values.push_back(value);
  }
}

template <class Integer>
void ArrowColumn::add_whole(Integer value) {
  if (is_too_long_for_a_double(value)) spell_numbers();
  if (is_spelled()) {
    raw_.add_spelling(std::to_string(value));
  } else {
    raw_.reading.values.push_back(static_cast<double>(value));
  }
}

void ArrowColumn::add_integer(int64_t value) {
  ++raw_.rows;
  add_whole(value);
}

void ArrowColumn::add_decimal(const std::string& digits) {
  const std::optional<Number> number = parse_number(digits, '.');
  if (number && (number->traits & Number::kTooLong) == 0) {
    add_number(number->value);
    return;
  }
  spell_numbers();
  raw_.add_spelling(digits);
}

// Bytes that are not text, such as a UUID, keep their identity in hexadecimal.
void ArrowColumn::add_bytes(std::string_view bytes) {
  raw_.is_declared_text = true;
  if (bytes.find('\0') == std::string_view::npos && arrow::util::ValidateUTF8(bytes)) {
    raw_.add_spelling(trim_cell(bytes));
    return;
  }
  std::string hex = "0x";
  for (const char byte : bytes) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  raw_.add_spelling(hex);
  has_binary_ = true;
}

void ArrowColumn::add_untyped(std::string_view cell, size_t rows) {
  expect(ValueKind::kText, rows);
  for (size_t row = 0; row < rows; ++row) raw_.add_spelling(cell);
  raw_.rows += rows;
}

void ArrowColumn::spell_numbers() {
  if (is_spelled()) return;
  arrow::util::InitializeUTF8();
  raw_.form = RawColumn::Form::kSpellings;
  raw_.codes.reserve(raw_.reading.values.capacity());
  for (const double value : std::exchange(raw_.reading.values, {})) add_number(value);
}

std::optional<Column> ArrowColumn::take_column() {
  if (is_spelled()) return std::nullopt;
  std::vector<double> values = std::move(raw_.reading.values);
  if (kind_ == ValueKind::kBoolean) return Column(name(), ColumnType::kBoolean, std::move(values));
  if (kind_ == ValueKind::kTime) return Column(name(), ColumnType::kTime, std::move(values));
  return number_column(name(), std::move(values));
}

}  // namespace assay
