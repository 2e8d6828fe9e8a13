#pragma once

#include <optional>
#include <span>

#include "assay/contract/dataset.h"
#include "assay/stats/row_groups.h"

namespace assay {

// Each entity's rows in order of time, and in the table's order within a period. Rows with no time
// are in none.
class Timelines {
 public:
  // Without `entities` the table is one timeline.
  Timelines(const std::optional<Entities>& entities, const Periods& periods);

  size_t count() const { return lines_.count(); }
  std::span<const Row> of(size_t entity) const { return lines_.of(entity); }

 private:
  RowGroups lines_;
};

}  // namespace assay
