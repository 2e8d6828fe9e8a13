#include "assay/contract/timelines.h"

#include <numeric>

namespace assay {
namespace {

// A stable counting sort. Returns where each key's rows start.
template <class KeyOf>
std::vector<uint32_t> sort_rows_by(std::vector<Row>& rows, size_t keys, KeyOf key_of) {
  std::vector<uint32_t> starts(keys + 1);
  for (const Row row : rows) ++starts[key_of(row) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint32_t> next = starts;
  std::vector<Row> sorted(rows.size());
  for (const Row row : rows) {
    const auto key = static_cast<size_t>(key_of(row));
    sorted[next[key]++] = row;
  }
  rows = std::move(sorted);
  return starts;
}

}  // namespace

Timelines::Timelines(const std::optional<Entities>& entities, const Periods& periods) {
  const std::span<const int32_t> period_of = periods.order.codes;
  for (Row row = 0; row < period_of.size(); ++row) {
    if (period_of[row] != Column::kMissingCode) rows_.push_back(row);
  }
  sort_rows_by(rows_, periods.order.count(), [&](Row row) { return period_of[row]; });
  starts_ = entities
                ? sort_rows_by(rows_, entities->count, [&](Row row) { return entities->ids[row]; })
                : std::vector<uint32_t>{0, static_cast<uint32_t>(rows_.size())};
}

}  // namespace assay
