#pragma once

// The shell of any report: its head, style, table of contents and sections.

#include <string>
#include <vector>

#include "assay/render/html/markup.h"

namespace assay::html {

struct Section {
  std::string id;
  std::string heading;
  Markup body;  // A section without one is left out.
};

struct Page {
  std::string title;
  Markup subject;  // Beside the product's name.
  Markup opening;  // Before the table of contents.
  std::vector<Section> sections;
  Markup footer;
};

// Its policy allows the one style sheet, and no script or request.
std::string render_page(const Page& page);

}  // namespace assay::html
