#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assay/contract/dataset.h"

namespace assay {

// Each entity's rows in order of time, and in the table's order within a period. Rows with no time
// are in none.
class Timelines {
 public:
  // Without `entities` the table is one timeline.
  Timelines(const std::optional<Entities>& entities, const Periods& periods);

  size_t count() const { return starts_.size() - 1; }
  std::span<const Row> of(size_t entity) const {
    return std::span(rows_).subspan(starts_[entity], starts_[entity + 1] - starts_[entity]);
  }

 private:
  std::vector<Row> rows_;
  std::vector<uint32_t> starts_;
};

}  // namespace assay
