#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/table/column.h"

namespace assay {

// Columns of equal length with distinct names.
class Table {
 public:
  Table() = default;
  explicit Table(std::vector<Column> columns);

  size_t rows() const { return columns_.empty() ? 0 : columns_.front().size(); }
  std::span<const Column> columns() const { return columns_; }
  const Column& column(size_t index) const { return columns_[index]; }
  std::vector<std::string> names() const;
  std::optional<size_t> find(std::string_view name) const;

  // Only the given rows. Each old column is let go as its copy is made, so memory does not double.
  Table keep(std::span<const Row> rows) &&;

 private:
  std::vector<Column> columns_;
};

}  // namespace assay
