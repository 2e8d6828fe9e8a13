#include "assay/contract/dataset.h"

#include <algorithm>

namespace assay {

std::vector<std::string> Dataset::names_of(std::span<const size_t> columns) const {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(),
                         [&](size_t column) { return table.column(column).name(); });
  return names;
}

}  // namespace assay
