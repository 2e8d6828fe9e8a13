#pragma once

// A chart's horizontal axis. Places along it are percentages and heights are pixels, so a chart
// fills any width while its text keeps its size.

#include <span>
#include <string>
#include <vector>

#include "assay/render/html/markup.h"

namespace assay::html {

// How many letters fit across a chart on a phone, and from the width at which the style sheet
// shows what has the class "wide".
constexpr size_t kNarrowLetters = 42;
constexpr size_t kWideLetters = 76;

constexpr int kAxisHeight = 38;

struct Tick {
  double at = 0;
  std::string label;
};

struct Axis {
  std::string title;
  double low = 0;
  double high = 1;
  std::vector<Tick> ticks{};

  // From 0 to 1.
  double place_of(double value) const;
  // "12.50%"
  std::string x_of(double value) const;
};

// Covers the values, and ends on round numbers.
Axis axis_over(std::span<const double> values, std::string title);

// The ticks' labels, as many as there is room for, and the title.
Markup draw_axis(const Axis& axis, int top);

std::string percent_of_width(double place);

// Text that is shortened to fit a line on which `taken` letters are in other use.
Markup fitted_text(std::string_view text, size_t taken, std::string_view css_class, int y);

}  // namespace assay::html
