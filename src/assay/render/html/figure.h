#pragma once

// What every chart has: a title, a description, a legend, and its numbers as a table.

#include <string>
#include <utility>
#include <vector>

#include "assay/render/html/markup.h"
#include "assay/render/html/parts.h"

namespace assay::html {

// They differ in texture or shape, so that a chart reads the same without colour.
enum class Mark { kSolid, kPale, kStripes, kDots, kDisc, kRing, kWhisker };

struct Figure {
  std::string id;  // Unique in the page.
  std::string title;
  std::string description;  // What it shows, for a reader who cannot see it.
  std::vector<std::pair<Mark, std::string>> legend{};
  TextTable numbers{};
  std::string note{};  // How to read it.
};

// Between two places from 0 to 1, about the height `y`. A disc or a ring is at `to`.
Markup draw_mark(const Figure& figure, Mark mark, double from, double to, int y);

Markup frame_chart(const Figure& figure, const Markup& drawing, int height);

}  // namespace assay::html
