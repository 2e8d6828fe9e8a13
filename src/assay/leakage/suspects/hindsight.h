#pragma once

// How columns stand to the earlier labels of their entity.

#include <optional>
#include <span>
#include <vector>

#include "assay/leakage/suspects/field.h"

namespace assay {

extern const Rule kHistoryNotYetKnown;

class Hindsight {
 public:
  Hindsight(const Dataset& data, const Labels& all_labels, const Sample& sample);

  // A view that says more about known earlier labels than about the present one is a history, such
  // as a lag or a trailing rate, and is strong wherever labels persist. Those are spared. One that
  // says most about earlier labels that were not yet known is accused.
  std::vector<Accusation> judge(std::span<View> views) const;

  // The latest known amount of each row's entity. A model can always have that, so a column that
  // only stands in for it is not missed. Empty for classes, which it could give away entirely.
  std::optional<Column> latest_amounts() const;

 private:
  // For each place, the row that many steps before `rows`, where there is one.
  std::vector<Row> step_back(std::vector<Row> rows, size_t steps) const;
  Row latest_known(Row row) const;

  const Dataset* data_;
  const Labels* labels_;
  const Sample* sample_;
  std::vector<Row> previous_;  // Empty with no time.
};

}  // namespace assay
