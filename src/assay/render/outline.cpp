#include "assay/render/outline.h"

#include <fmt/core.h>

#include "assay/render/markdown_text.h"
#include "assay/render/terminal.h"

namespace assay {

std::string outline_as_text(const Outline& outline) {
  TerminalText out;
  out.paragraph("", outline.title);
  out.paragraph("", outline.lead);
  for (const Outline::List& list : outline.lists) {
    if (list.items.empty()) continue;
    out.blank_line();
    out.paragraph("", list.heading + ":");
    for (const std::string& item : list.items) out.paragraph("  - ", item);
  }
  return out.text();
}

std::string outline_as_markdown(const Outline& outline) { return outline.title; }

}  // namespace assay
