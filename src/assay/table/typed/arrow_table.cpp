#include "assay/table/typed/arrow_table.h"

#include <arrow/array.h>
#include <arrow/util/key_value_metadata.h>
#include <arrow/util/utf8.h>
#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/table/cells/spelling.h"
#include "assay/table/infer/table_types.h"
#include "assay/table/limits.h"
#include "assay/table/typed/pandas_index.h"

namespace assay {
namespace {

[[noreturn]] void refuse_uneven(const std::string& column) {
  throw Error("SCHEMA_MISMATCH", "column " + quote(column) + " is missing from some files or rows",
              "Write all files of a table with the same columns.");
}

std::string metadata_value(const std::shared_ptr<const arrow::KeyValueMetadata>& metadata,
                           std::string_view key) {
  return metadata ? metadata->Get(key).ValueOr("") : "";
}

}  // namespace

ArrowColumn& ArrowTable::column_named(const std::string& name) {
  if (const auto found = by_name_.find(name); found != by_name_.end()) return *found->second;
  arrow::util::InitializeUTF8();
  if (!arrow::util::ValidateUTF8(name)) {
    throw Error("BAD_ENCODING",
                fmt::format("the name of column {} is not UTF-8", columns_.size() + 1),
                "Write the file again with its names in UTF-8.");
  }
  if (rows_ > 0) refuse_uneven(name);
  check_table_size(0, columns_.size() + 1);
  return *(by_name_[name] = &columns_.emplace_back(name));
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
void ArrowTable::add_leaves(const std::string& name, const arrow::DataType& type,
                            std::vector<int> path, size_t rows) {
  const auto note = [&](const char* pattern) {
    if (files_ == 0) notes_.add(pattern, name);
  };
  if (type.id() == arrow::Type::STRUCT && path.size() < kDeepestNesting) {
    if (path.empty()) note("The fields of nested objects became columns of their own, for {}.");
    for (int i = 0; i < type.num_fields(); ++i) {
      path.push_back(i);
      add_leaves(name + '.' + type.field(i)->name(), *type.field(i)->type(), path, rows);
      path.pop_back();
    }
    return;
  }
  const ValueKind kind = kind_of(type);
  if (kind == ValueKind::kUnreadable) {
    note("Lists, maps and other compound values were left out, and so are not checked: {}.");
    return;
  }
  if (kind == ValueKind::kSeconds) note("Durations and times of day were read as seconds in {}.");
  ArrowColumn& column = column_named(name);
  column.expect(kind, rows);
  leaves_.back().push_back({&column, std::move(path)});
}

void ArrowTable::begin_file(const arrow::Schema& schema, size_t rows) {
  check_table_size(rows, schema.num_fields());
  leaves_.clear();
  std::vector<std::string> names;
  for (const auto& field : schema.fields()) {
    const std::string name(trim_cell(field->name()));
    leaves_.emplace_back();
    add_leaves(name.empty() ? unnamed_column(leaves_.size() - 1) : name, *field->type(), {}, rows);
    if (files_ == 0 &&
        metadata_value(field->metadata(), "ARROW:extension:name") == "pandas.period") {
      notes_.add("pandas periods were read as the count of periods since 1970 in {}.", name);
    }
    for (const Leaf& leaf : leaves_.back()) names.push_back(leaf.column->name());
  }
  check_distinct_names(names, "");
}

void ArrowTable::add(size_t field, const std::shared_ptr<arrow::Array>& array) {
  for (const Leaf& leaf : leaves_[field]) {
    std::vector<const arrow::Array*> parents;
    const arrow::Array* inner = array.get();
    for (const int child : leaf.path) {
      parents.push_back(inner);
      inner = static_cast<const arrow::StructArray*>(inner)->field(child).get();
    }
    leaf.column->add(*inner, parents);
  }
}

bool ArrowTable::has_cells_for_file(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() && found->second->size() > rows_;
}

void ArrowTable::end_file(const arrow::Schema& schema, size_t rows,
                          std::span<const std::pair<std::string, std::string>> partition) {
  check_table_size(rows_ + rows, columns_.size());
  const std::string pandas = metadata_value(schema.metadata(), "pandas");
  if (const auto index = named_range_index(pandas, rows);
      index && !has_cells_for_file(index->name)) {
    ArrowColumn& column = column_named(index->name);
    column.expect(ValueKind::kNumber, rows);
    for (size_t row = 0; row < rows; ++row) column.add_integer(index->at(row));
  }
  for (const auto& [name, value] : partition) {
    if (rows > 0 && !has_cells_for_file(name)) column_named(name).add_untyped(value, rows);
  }
  rows_ += rows;
  ++files_;
  for (const ArrowColumn& column : columns_) {
    if (column.size() != rows_) refuse_uneven(column.name());
  }
}

ReadColumns ArrowTable::finish(const ReadOptions& options) && {
  std::vector<std::optional<Column>> settled(columns_.size());
  parallel_for(columns_.size(), [&](size_t i) { settled[i] = columns_[i].take_column(); });
  std::vector<RawColumn> spelled;
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].has_binary()) {
      notes_.add("Bytes that are not text were written in hexadecimal in {}.", columns_[i].name());
    }
    if (!settled[i]) spelled.push_back(columns_[i].take_spellings());
  }
  ReadColumns read{{}, {}, std::move(notes_)};
  std::vector<Column> typed =
      type_columns(std::move(spelled), options, DecimalPoint::kCertain, {}, read.notes);
  auto next_typed = typed.begin();
  for (std::optional<Column>& column : settled) {
    read.columns.push_back(std::move(column ? *column : *next_typed++));
  }
  return read;
}

}  // namespace assay
