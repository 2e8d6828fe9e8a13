#include "assay/render/html/figure.h"

#include <algorithm>
#include <cmath>

#include "assay/render/html/axis.h"

namespace assay::html {
namespace {

constexpr int kBarHeight = 14;

Markup textures_of(const Figure& figure) {
  const auto tile = [&](const char* name, const Markup& content) {
    return element("pattern",
                   {{"id", figure.id + name},
                    {"width", "5"},
                    {"height", "5"},
                    {"patternUnits", "userSpaceOnUse"},
                    {"patternTransform", "rotate(45)"}},
                   content);
  };
  return wrap(
      "defs",
      tile("-stripes",
           Markup::verbatim(R"(<path class="stripes" d="M2.5 0V5" stroke-width="2.2"></path>)")) +
          tile("-dots", Markup::verbatim(R"(<circle cx="2.5" cy="2.5" r="1.1"></circle>)")));
}

Markup draw_bar(const char* css_class, const std::string& fill, double from, double to, int y) {
  return element("rect", {{"class", css_class},
                          {"fill", fill},
                          {"x", percent_of_width(std::min(from, to))},
                          {"width", percent_of_width(std::abs(to - from))},
                          {"y", std::to_string(y - kBarHeight / 2)},
                          {"height", std::to_string(kBarHeight)}});
}

Markup draw_circle(const char* css_class, const char* radius, double place, int y) {
  return element("circle", {{"class", css_class},
                            {"cx", percent_of_width(place)},
                            {"cy", std::to_string(y)},
                            {"r", radius}});
}

Markup draw_whisker(double from, double to, int y) {
  const auto stroke = [&](double start, double end, int reach) {
    return element("line", {{"class", "whisker"},
                            {"x1", percent_of_width(start)},
                            {"x2", percent_of_width(end)},
                            {"y1", std::to_string(y - reach)},
                            {"y2", std::to_string(y + reach)}});
  };
  return stroke(from, to, 0) + stroke(from, from, 4) + stroke(to, to, 4);
}

Markup legend_of(const Figure& figure) {
  Markup items;
  for (const auto& [mark, meaning] : figure.legend) {
    const bool is_point = mark == Mark::kDisc || mark == Mark::kRing;
    items += wrap("li", element("svg", {{"width", "20"}, {"height", "16"}, {"aria-hidden", "true"}},
                                draw_mark(figure, mark, 0, is_point ? 0.5 : 1, 8)) +
                            meaning);
  }
  return items.empty() ? items : wrap("ul", "legend", items);
}

}  // namespace

Markup draw_mark(const Figure& figure, Mark mark, double from, double to, int y) {
  switch (mark) {
    case Mark::kSolid:
      return draw_bar("solid", "", from, to, y);
    case Mark::kPale:
      return draw_bar("pale", "", from, to, y);
    case Mark::kStripes:
      return draw_bar("stripes", "url(#" + figure.id + "-stripes)", from, to, y);
    case Mark::kDots:
      return draw_bar("dots", "url(#" + figure.id + "-dots)", from, to, y);
    case Mark::kDisc:
      return draw_circle("solid", "4.5", to, y);
    case Mark::kRing:
      return draw_circle("ring", "6", to, y);
    case Mark::kWhisker:
      return draw_whisker(from, to, y);
  }
  return {};
}

Markup frame_chart(const Figure& figure, const Markup& drawing, int height) {
  const Markup chart = element(
      "svg",
      {{"class", "chart"}, {"role", "img"}, {"width", "100%"}, {"height", std::to_string(height)}},
      wrap("title", figure.title) + wrap("desc", figure.description) + textures_of(figure) +
          drawing);
  return element("figure", {{"id", figure.id}},
                 wrap("figcaption", prose(figure.title)) + legend_of(figure) + chart +
                     footnote(figure.note) + folded("The numbers", render_table(figure.numbers)));
}

}  // namespace assay::html
