#include "assay/contract/timelines.h"

namespace assay {

Timelines::Timelines(const std::optional<Entities>& entities, const Periods& periods) {
  const std::span<const int32_t> period_of = periods.order.codes;
  std::vector<Row> rows;
  for (Row row = 0; row < period_of.size(); ++row) {
    if (period_of[row] != Column::kMissingCode) rows.push_back(row);
  }
  rows = group_rows(rows, period_of, periods.order.count()).rows;
  if (entities) {
    lines_ = group_rows(rows, entities->ids, entities->count);
  } else {
    lines_.starts = {0, static_cast<uint32_t>(rows.size())};
    lines_.rows = std::move(rows);
  }
}

}  // namespace assay
