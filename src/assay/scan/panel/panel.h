#pragma once

#include <span>
#include <vector>

#include "assay/base/random.h"
#include "assay/scan/panel/series.h"
#include "assay/stats/row_groups.h"

namespace assay {

// One entity's rows in order of time, and in the table's order within a period.
using Timeline = std::span<const Row>;

struct Place {
  Timeline line;
  size_t at = 0;

  Row row() const { return line[at]; }
};

// Consecutive places of a timeline.
struct Stretch {
  Timeline line;
  size_t begin = 0;
  size_t end = 0;
};

// The table before any row was dropped.
inline const Table& history_of(const Dataset& data) {
  return data.history ? *data.history : data.table;
}

// The timelines of history_of(data), which needs a time. Rows with no time come last in theirs.
class Panel {
 public:
  // Unless `by_entity`, the table is one timeline.
  Panel(const Dataset& data, bool by_entity);
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  ~Panel() = default;

  const Table& table() const { return *table_; }
  size_t count() const { return lines_.count(); }
  Timeline line(size_t index) const { return lines_.of(index); }
  // Every timeline once as `turn` goes up to count(), in an order that spreads over the table.
  Timeline scattered(size_t turn) const { return line(turn * stride_ % count()); }
  // The timelines end to end, as in a frame sorted by entity and time.
  Timeline joined() const { return lines_.rows; }
  size_t longest() const { return longest_; }

  // The rank of the row's time; negative if it has none.
  int32_t period(Row row) const { return periods_[row]; }
  size_t period_count() const { return period_count_; }
  // Whether the next row is always the next period.
  bool is_regular() const { return is_regular_; }

  // Up to `most` of the timelines that have more than one row, in scattered order.
  std::vector<Timeline> some_lines(size_t most) const;
  // About `rows` rows of the timelines that have more than one.
  std::vector<Stretch> sample(size_t rows, Random random) const;
  std::vector<Stretch> whole() const;

 private:
  void order_in_time();

  const Table* table_;
  std::vector<int32_t> own_periods_;
  std::span<const int32_t> periods_;
  size_t period_count_ = 0;
  RowGroups lines_;
  size_t stride_ = 1;
  size_t longest_ = 0;
  bool is_regular_ = true;
};

}  // namespace assay
