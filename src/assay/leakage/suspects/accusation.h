#pragma once

#include <optional>
#include <vector>

#include "assay/finding/finding.h"
#include "assay/table/column.h"

namespace assay {

struct Accusation {
  Finding finding;
  std::vector<size_t> columns;  // Of the table.
  // What was computed from them to show the leak, where trees would hardly find it by themselves.
  std::optional<Column> derived{};
};

}  // namespace assay
