#pragma once

// The target as series in time.

#include <span>
#include <vector>

#include "assay/contract/dataset.h"
#include "assay/contract/timelines.h"

namespace assay {

// One point a period: the mean label of its rows. NaN where the entity skips a period.
struct LabelSeries {
  std::vector<double> values{};
  std::vector<Row> rows{};  // A row of each point; where it is NaN, that of the point before.
  bool ends_entity = false;
};

// A number for each row's label. Classes with no order give an indicator for each of the largest.
std::vector<std::vector<double>> label_numbers(const Dataset& data);

// Whether an entity's next row is mostly in the next period.
bool steps_by_period(const Timelines& timelines, const Periods& periods);

// Whether all rows of a period have one label.
bool period_decides_label(const Periods& periods, std::span<const double> labels);

// Of enough entities to tell their pattern. Entities with one and the same history count once.
std::vector<LabelSeries> series_of_entities(const Timelines& timelines, const Periods& periods,
                                            std::span<const double> labels);

LabelSeries series_of_periods(const Periods& periods, std::span<const double> labels);

}  // namespace assay
