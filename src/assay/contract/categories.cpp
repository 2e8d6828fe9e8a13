#include "assay/contract/categories.h"

#include <algorithm>

#include "assay/table/dictionary.h"

namespace assay {

Column as_categories(const Column& column) {
  if (column.is_text()) return column;
  Distinct values = distinct_values(column);
  std::vector<std::string> spellings(values.count());
  std::ranges::transform(values.first_rows, spellings.begin(),
                         [&](Row row) { return column.text(row); });
  const Column levels = text_column(column.name(), spellings);
  renumber(values.codes, levels.codes());
  return {column.name(), std::move(values.codes), {levels.levels().begin(), levels.levels().end()}};
}

}  // namespace assay
