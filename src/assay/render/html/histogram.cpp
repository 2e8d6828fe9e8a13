#include "assay/render/html/histogram.h"

#include <algorithm>
#include <array>

namespace assay::html {
namespace {

constexpr size_t kBins = 60;
constexpr int kFloor = 100;
constexpr int kTallestBin = 74;
// So that a handful of values does not stand as tall as a crowd.
constexpr int kLeastFullCount = 10;

Markup draw_bins(std::span<const double> values, const Axis& axis) {
  std::array<int, kBins> counts{};
  for (const double value : values) {
    ++counts.at(std::min(static_cast<size_t>(axis.place_of(value) * kBins), kBins - 1));
  }
  const int full = std::max(std::ranges::max(counts), kLeastFullCount);
  Markup bins;
  for (size_t bin = 0; bin < kBins; ++bin) {
    if (counts.at(bin) == 0) continue;
    const int height = std::max(counts.at(bin) * kTallestBin / full, 2);
    bins += element("rect",
                    {{"class", "pale"},
                     {"x", percent_of_width(static_cast<double>(bin) / kBins)},
                     {"width", percent_of_width(1.0 / kBins)},
                     {"y", std::to_string(kFloor - height)},
                     {"height", std::to_string(height)}},
                    wrap("title", std::to_string(counts.at(bin))));
  }
  return bins;
}

}  // namespace

Markup histogram(const Figure& figure, std::span<const double> values, const Tick& marker,
                 const Axis& axis) {
  const std::string floor = std::to_string(kFloor);
  const std::string x = axis.x_of(marker.at);
  const bool on_the_right = axis.place_of(marker.at) > 0.5;
  const Markup drawing =
      draw_bins(values, axis) +
      element("line", {{"class", "origin"}, {"x2", "100%"}, {"y1", floor}, {"y2", floor}}) +
      element("line", {{"class", "marker"}, {"x1", x}, {"x2", x}, {"y1", "4"}, {"y2", floor}}) +
      element("text",
              {{"class", "amount"},
               {"x", x},
               {"dx", on_the_right ? "-6" : "6"},
               {"y", "16"},
               {"text-anchor", on_the_right ? "end" : "start"}},
              marker.label);
  return frame_chart(figure, drawing + draw_axis(axis, kFloor), kFloor + kAxisHeight);
}

}  // namespace assay::html
