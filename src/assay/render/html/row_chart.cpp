#include "assay/render/html/row_chart.h"

#include <algorithm>

#include "assay/render/terminal.h"
#include "assay/render/text_width.h"

namespace assay::html {
namespace {

constexpr int kRowHeight = 46;
constexpr int kLabelBaseline = 23;
constexpr int kTrackTop = 28;
constexpr int kTrackHeight = kRowHeight - kTrackTop;

Markup draw_track(const Axis& axis, std::optional<double> origin, int top) {
  const auto line_at = [&](const char* css_class, double value) {
    return element("line", {{"class", css_class},
                            {"x1", axis.x_of(value)},
                            {"x2", axis.x_of(value)},
                            {"y1", std::to_string(top)},
                            {"y2", std::to_string(top + kTrackHeight)}});
  };
  Markup track = element("rect", {{"class", "track"},
                                  {"width", "100%"},
                                  {"y", std::to_string(top)},
                                  {"height", std::to_string(kTrackHeight)}});
  for (const Tick& tick : axis.ticks) track += line_at("grid", tick.at);
  return origin ? track + line_at("origin", *origin) : track;
}

Markup draw_row_text(const ChartRow& row, int baseline) {
  const std::string amount = shorten_to_width(escape_as_saved(row.amount), 2 * kNarrowLetters / 3);
  // The amount is in bold.
  const size_t taken = width_in_letters(amount) * 9 / 8 + 1;
  return fitted_text(row.label, taken, "", baseline) + element("text",
                                                               {{"class", "amount"},
                                                                {"x", "100%"},
                                                                {"y", std::to_string(baseline)},
                                                                {"text-anchor", "end"}},
                                                               amount);
}

}  // namespace

Axis axis_for_rows(std::span<const ChartRow> rows, std::vector<double> values, std::string title) {
  for (const ChartRow& row : rows) {
    for (const RowMark& mark : row.marks) values.insert(values.end(), {mark.from, mark.to});
  }
  return axis_over(values, std::move(title));
}

Markup row_chart(Figure figure, std::span<const ChartRow> rows, const Axis& axis,
                 std::optional<double> origin) {
  if (rows.empty()) return {};
  std::erase_if(figure.legend, [&](const auto& entry) {
    return std::ranges::none_of(rows, [&](const ChartRow& row) {
      return std::ranges::count(row.marks, entry.first, &RowMark::mark) > 0;
    });
  });
  Markup drawing;
  int top = 0;
  for (const ChartRow& row : rows) {
    Markup drawn =
        draw_row_text(row, top + kLabelBaseline) + draw_track(axis, origin, top + kTrackTop);
    for (const auto& [mark, from, to] : row.marks) {
      drawn += draw_mark(figure, mark, axis.place_of(from), axis.place_of(to),
                         top + kTrackTop + kTrackHeight / 2);
    }
    drawing += wrap("g", "row", drawn);
    top += kRowHeight;
  }
  return frame_chart(figure, drawing + draw_axis(axis, top), top + kAxisHeight);
}

}  // namespace assay::html
