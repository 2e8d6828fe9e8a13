// What an audit of code read and followed.

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/render/html/audit/sections.h"
#include "assay/render/sentences.h"

namespace assay::html {

Markup code_lines_of(const Finding& finding) {
  if (!finding.location) return {};
  const auto listing = [](const Markup& role, const Location& location) {
    return wrap("p", "note", role + user_name(place_of(location))) +
           wrap("pre", "source", excerpt_of(location));
  };
  Markup lines = listing({}, *finding.location);
  for (const auto& [role, location] : finding.related) {
    lines += listing(Markup(role) + ": ", location);
  }
  return lines;
}

Section evaluations_section(const CodeSummary& code) {
  constexpr size_t kMostRows = 200;
  constexpr std::array kRows = {"held out", "training", "not known"};
  TextTable table{{"Line", "Fitted at", "Rows", "Use"}, 4};
  for (size_t i = 0; i < std::min(code.evaluations.size(), kMostRows); ++i) {
    const Evaluation& one = code.evaluations[i];
    const Location& fitted_at = one.fitted_at;
    table.rows.push_back(
        {user_name(place_of(one.location)) + wrap("small", wrap("code", excerpt_of(one.location))),
         fitted_at.line == 0 ? Markup() : wrap("span", "place", place_of(fitted_at)),
         kRows.at(static_cast<size_t>(one.rows)), one.scored ? "score" : "prediction"});
  }
  Markup body = paragraph(describe_code(code)) + render_table(table);
  if (const size_t more = code.evaluations.size() - table.rows.size(); more > 0) {
    body += footnote(fmt::format("And {} more; --json gives all.", with_commas(more)));
  }
  return {"followed", "What was followed", body};
}

}  // namespace assay::html
