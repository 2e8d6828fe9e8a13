#include "assay/scan/panel/panel.h"

#include <algorithm>
#include <numeric>

#include "assay/base/error.h"
#include "assay/base/sort.h"
#include "assay/table/time_axis.h"

namespace assay {
namespace {

RowGroups cut_table_at(std::vector<uint32_t> starts, size_t rows) {
  RowGroups groups{std::vector<Row>(rows), std::move(starts)};
  std::iota(groups.rows.begin(), groups.rows.end(), 0);
  groups.starts.push_back(static_cast<uint32_t>(rows));
  return groups;
}

// A table that keeps each entity's rows together keeps its order of entities, since that is the
// order in which an ungrouped shift met them.
RowGroups group_by_entity(std::span<const uint32_t> entities, size_t count) {
  std::vector<uint32_t> starts;
  for (Row row = 0; row < entities.size(); ++row) {
    if (row == 0 || entities[row] != entities[row - 1]) starts.push_back(row);
    if (starts.size() > count) return group_rows(entities, count);
  }
  return cut_table_at(std::move(starts), entities.size());
}

}  // namespace

Panel::Panel(const Dataset& data, bool by_entity) : table_(&data.table) {
  if (data.periods) {
    periods_ = data.periods->order.codes;
    period_count_ = data.periods->order.count();
  }
  if (data.periods && history_of(data).rows() != data.table.rows()) {
    try {
      Distinct order = distinct_values(as_time_axis(history_of(data).column(data.periods->column)));
      period_count_ = order.count();
      own_periods_ = std::move(order.codes);
      periods_ = own_periods_;
      table_ = &history_of(data);
    } catch (const Error&) {
      // A dropped row's time is unreadable, so only the rows that were kept have an order.
      table_ = &data.table;
    }
  }
  if (!by_entity || !data.entities) {
    lines_ = cut_table_at({0}, table_->rows());
  } else if (table_ == &data.table) {
    lines_ = group_by_entity(data.entities->ids, data.entities->count);
  } else {
    const Distinct named = distinct_values(table_->column(data.entities->column));
    std::vector<uint32_t> ids(named.codes.size());
    size_t entities = named.count();
    std::ranges::transform(named.codes, ids.begin(), [&](int32_t code) {
      return static_cast<uint32_t>(code == Column::kMissingCode ? entities++ : code);
    });
    lines_ = group_by_entity(ids, entities);
  }
  order_in_time();
  stride_ = count() * 618 / 1000 + 1;
  while (std::gcd(stride_, count()) != 1) ++stride_;
}

void Panel::order_in_time() {
  std::vector<uint64_t> keys;
  const auto skips = [&](Row row, Row next) { return period(next) != period(row) + 1; };
  for (size_t index = 0; index < count(); ++index) {
    const std::span rows = lines_.of(index);
    longest_ = std::max(longest_, rows.size());
    if (std::ranges::adjacent_find(rows, skips) == rows.end()) continue;
    keys.clear();
    for (const Row row : rows)
      keys.push_back(uint64_t{static_cast<uint32_t>(period(row))} << 32 | row);
    if (!std::ranges::is_sorted(keys)) sort_values(keys);
    std::ranges::transform(keys, rows.begin(), [](uint64_t key) { return static_cast<Row>(key); });
    is_regular_ = is_regular_ && std::ranges::adjacent_find(rows, skips) == rows.end();
  }
}

std::vector<Timeline> Panel::some_lines(size_t most) const {
  std::vector<Timeline> lines;
  for (size_t turn = 0; turn < count() && lines.size() < most; ++turn) {
    if (scattered(turn).size() > 1) lines.push_back(scattered(turn));
  }
  return lines;
}

std::vector<Stretch> Panel::sample(size_t rows, Random random) const {
  const size_t most = std::max<size_t>(128, rows / count());
  std::vector<Stretch> stretches;
  for (size_t turn = 0, taken = 0; turn < count() && taken < rows; ++turn) {
    const Timeline timeline = scattered(turn);
    if (timeline.size() < 2) continue;
    const size_t length = std::min(most, timeline.size());
    const size_t begin = random.below(static_cast<uint32_t>(timeline.size() - length + 1));
    stretches.push_back({timeline, begin, begin + length});
    taken += length;
  }
  return stretches;
}

std::vector<Stretch> Panel::whole() const {
  std::vector<Stretch> stretches(count());
  for (size_t turn = 0; turn < count(); ++turn) {
    stretches[turn] = {scattered(turn), 0, scattered(turn).size()};
  }
  return stretches;
}

}  // namespace assay
