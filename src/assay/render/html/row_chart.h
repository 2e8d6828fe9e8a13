#pragma once

// Labelled rows over one axis: bars, ranges, points and intervals.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "assay/render/html/axis.h"
#include "assay/render/html/figure.h"

namespace assay::html {

struct RowMark {
  Mark mark;
  double from = 0;
  double to = 0;
};

struct ChartRow {
  std::string label;
  std::string amount;  // Written at the right.
  std::vector<RowMark> marks{};
};

// Covers the rows' marks, and these values too.
Axis axis_for_rows(std::span<const ChartRow> rows, std::vector<double> values, std::string title);

// Bars grow from `origin`. Entries of the legend that no row uses are left out.
Markup row_chart(Figure figure, std::span<const ChartRow> rows, const Axis& axis,
                 std::optional<double> origin = {});

}  // namespace assay::html
