#include "assay/render/html/axis.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "assay/render/terminal.h"
#include "assay/render/text_width.h"

namespace assay::html {
namespace {

constexpr double kMostIntervals = 6;
constexpr double kSmallestSpan = 0.001;
constexpr double kLargestValue = 1e15;
constexpr size_t kLongestTickLabel = 20;

struct TickStep {
  double size;
  int decimals;
};

TickStep step_for(double span) {
  double unit = 1e-4;
  for (int decimals = 4;; --decimals) {
    for (const double multiple : {1, 2, 5}) {
      if (span <= kMostIntervals * multiple * unit) return {multiple * unit, std::max(decimals, 0)};
    }
    unit *= 10;
  }
}

struct TickLabel {
  std::string text;
  double place;
  const char* anchor = "middle";
  double letters_before = 0;
  double letters = 0;

  TickLabel(const Tick& tick, const Axis& axis)
      : text(shorten_to_width(escape_as_saved(tick.label), kLongestTickLabel)),
        place(axis.place_of(tick.at)),
        letters(static_cast<double>(width_in_letters(text))) {
    letters_before = letters / 2;
    if (place * kNarrowLetters < letters / 2) {
      anchor = "start";
      letters_before = 0;
    } else if ((1 - place) * kNarrowLetters < letters / 2) {
      anchor = "end";
      letters_before = letters;
    }
  }

  bool is_clear_of(std::span<const TickLabel> others, double line) const {
    const double start = place * line - letters_before;
    return std::ranges::all_of(others, [&](const TickLabel& other) {
      const double its_start = other.place * line - other.letters_before;
      return start >= its_start + other.letters + 1 || its_start >= start + letters + 1;
    });
  }
};

}  // namespace

double Axis::place_of(double value) const {
  const double place = (value - low) / (high - low);
  return place > 0 ? std::min(place, 1.0) : 0;
}

std::string Axis::x_of(double value) const { return percent_of_width(place_of(value)); }

std::string percent_of_width(double place) { return fmt::format("{:.2f}%", 100 * place); }

Axis axis_over(std::span<const double> values, std::string title) {
  double low = kLargestValue;
  double high = -kLargestValue;
  for (const double value : values) {
    low = std::max(std::min(low, value), -kLargestValue);
    high = std::min(std::max(high, value), kLargestValue);
  }
  if (low > high) low = 0;
  high = std::max(high, low + kSmallestSpan);
  // The slack keeps a value that is a tick, but for rounding, from adding another.
  constexpr double kSlack = 1e-6;
  const TickStep step = step_for((high - low) * (1 - kSlack));
  const auto first = std::llround(std::floor(low / step.size + kSlack));
  const auto last = std::llround(std::ceil(high / step.size - kSlack));
  Axis axis{std::move(title), static_cast<double>(first) * step.size,
            static_cast<double>(last) * step.size};
  for (auto i = first; i <= last; ++i) {
    const double at = static_cast<double>(i) * step.size;
    axis.ticks.push_back({at, i == 0 ? "0" : fmt::format("{:.{}f}", at, step.decimals)});
  }
  return axis;
}

Markup draw_axis(const Axis& axis, int top) {
  Markup drawn;
  std::vector<TickLabel> shown;
  // What is chosen for a phone stays, and a wider page adds to it.
  for (const size_t line : {kNarrowLetters, kWideLetters}) {
    for (const Tick& tick : axis.ticks) {
      const TickLabel label(tick, axis);
      if (!label.is_clear_of(shown, static_cast<double>(line))) continue;
      shown.push_back(label);
      const std::string x = axis.x_of(tick.at);
      drawn += wrap("g", line == kWideLetters ? "wide" : "",
                    element("line", {{"class", "origin"},
                                     {"x1", x},
                                     {"x2", x},
                                     {"y1", std::to_string(top)},
                                     {"y2", std::to_string(top + 4)}}) +
                        element("text",
                                {{"class", "tick"},
                                 {"x", x},
                                 {"y", std::to_string(top + 16)},
                                 {"text-anchor", label.anchor}},
                                label.text));
    }
  }
  return drawn + fitted_text(axis.title, 0, "tick", top + 33);
}

Markup fitted_text(std::string_view text, size_t taken, std::string_view css_class, int y) {
  const std::string visible = escape_as_saved(text);
  const auto fit = [&](size_t line) {
    return shorten_to_width(visible, line - std::min(taken, line));
  };
  const std::string narrow = fit(kNarrowLetters);
  const std::string wide = fit(kWideLetters);
  return element("text", {{"class", std::string(css_class)}, {"y", std::to_string(y)}},
                 narrow == wide ? Markup(wide)
                                : wrap("tspan", "narrow", narrow) + wrap("tspan", "wide", wide));
}

}  // namespace assay::html
