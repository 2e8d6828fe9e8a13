#pragma once

#include <optional>
#include <string_view>

#include "assay/scan/facts/column_facts.h"
#include "assay/scan/facts/target_probe.h"

namespace assay {

// A column that is the target under other labels or on another scale, without one exception.
struct Recoding {
  std::string_view relation;  // "copy", "negation", "recoding" or "monotone function".
  size_t rows = 0;            // Those it holds in; the column is empty in the rest.
  double surprise = 0;        // See stats/chance.h.
};

std::optional<Recoding> find_recoding(const Dataset& data, const TargetProbe& probe,
                                      const Column& column, const ColumnFacts& facts,
                                      const TargetLink& link);

}  // namespace assay
