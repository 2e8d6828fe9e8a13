#include "assay/table/table.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "assay/base/parallel.h"

namespace assay {

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
  for (const Column& column : columns_) {
    if (column.size() != rows()) throw std::invalid_argument("columns differ in length");
  }
}

std::vector<std::string> Table::names() const {
  std::vector<std::string> names;
  names.reserve(columns_.size());
  for (const Column& column : columns_) names.push_back(column.name());
  return names;
}

std::optional<size_t> Table::find(std::string_view name) const {
  const auto found = std::ranges::find(columns_, name, &Column::name);
  if (found == columns_.end()) return std::nullopt;
  return found - columns_.begin();
}

Table Table::keep(std::span<const Row> rows) && {
  parallel_for(columns_.size(),
               [&](size_t index) { columns_[index] = columns_[index].take(rows); });
  return Table(std::move(columns_));
}

}  // namespace assay
