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

std::string outline_as_markdown(const Outline& outline) {
  std::string text =
      fmt::format("## {}\n\n{}\n", as_markdown_text(outline.title), as_markdown_text(outline.lead));
  for (const Outline::List& list : outline.lists) {
    if (list.items.empty()) continue;
    text += fmt::format("\n### {}\n\n", list.heading);
    for (const std::string& item : list.items)
      text += fmt::format("- {}\n", as_markdown_text(item));
  }
  return text;
}

}  // namespace assay
