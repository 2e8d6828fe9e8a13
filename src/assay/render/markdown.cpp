#include "assay/render/markdown.h"

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/render/markdown_text.h"
#include "assay/render/sentences.h"

namespace assay {

std::string render_markdown(const Profile& profile) {
  std::string page = fmt::format(
      "# Assay profile\n\n{}\n\n| Column | Type | Missing | Distinct | Values "
      "|\n|---|---|--:|--:|---|\n",
      as_markdown_text(describe_table(profile)));
  for (const ColumnProfile& column : profile.columns) {
    page += fmt::format("| {} | {} | {} | {} | {} |\n", as_markdown_text(column.name), column.type,
                        with_commas(column.missing), with_commas(column.distinct),
                        as_markdown_text(describe_values(column)));
  }
  return page;
}

std::string render_markdown(std::span<const Rule* const> rules) {
  std::string page =
      "# Rules\n\nThis page is the output of `assay rules --format markdown`. A rule's severity is "
      "its usual one;\neach finding carries its own.\n\n| Code | Category | Severity "
      "|\n|---|---|---|\n";
  for (const Rule* rule : rules) {
    page += fmt::format("| [{}](#{}) | {} | {} |\n", rule->code, lower_ascii(rule->code),
                        name_of(rule->category), name_of(rule->severity));
  }
  for (const Rule* rule : rules) {
    page += fmt::format("\n## {}\n\n{}\n\n- **Why it matters.** {}\n- **Remedy.** {}\n", rule->code,
                        rule->finds, rule->why, rule->remedy);
  }
  return page;
}

}  // namespace assay
