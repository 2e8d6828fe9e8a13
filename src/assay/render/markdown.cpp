#include "assay/render/markdown.h"

#include <fmt/ranges.h>

#include "assay/base/text.h"
#include "assay/render/sentences.h"
#include "assay/render/terminal.h"

namespace assay {
namespace {

std::string escape_markup(std::string_view text) {
  constexpr std::string_view kMarkup = "\\`*_[]<>|~&$";
  std::string escaped;
  for (const char c : escape_controls(text)) {
    if (kMarkup.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

template <class Items, class Describe>
std::string markdown_list(std::string_view heading, const Items& items, Describe describe) {
  std::string list = items.empty() ? "" : fmt::format("\n## {}\n\n", heading);
  for (const auto& item : items) list += fmt::format("- {}\n", escape_markup(describe(item)));
  return list;
}

}  // namespace

std::string render_markdown(const Report& report) {
  std::string page = fmt::format("# Assay {}: {}\n\n", report.kind, name_of(report.outcome()));
  if (report.audit) {
    page += fmt::format("**{}.** {}\n\n", escape_markup(name_of(report.audit->verdict)),
                        escape_markup(report.audit->headline));
  }
  if (report.gate) page += fmt::format("Gate: {}.\n\n", describe_gate(*report.gate));
  page += fmt::format("{} {}\n", count_findings(report), escape_markup(describe_data(report.data)));
  if (!report.findings.empty()) {
    page += "\n| Severity | Basis | Code | Finding | Remedy |\n|---|---|---|---|---|\n";
  }
  for (const Finding& finding : report.findings) {
    page += fmt::format("| {} | {} | `{}` | {} | {} |\n", name_of(finding.severity),
                        name_of(finding.basis), finding.rule->code, escape_markup(finding.message),
                        escape_markup(remedy_of(finding)));
  }
  if (const std::optional<Audit>& audit = report.audit) {
    page += markdown_list("Suspects", audit->suspects, [&](const Suspect& suspect) {
      return fmt::format("{}: {}", quote_all(suspect.columns),
                         describe_cost(suspect, audit->metric));
    });
  }
  return page + markdown_list("Ignored", report.ignored, describe_ignored) +
         markdown_list("Not checked", report.not_checked, describe_not_checked);
}

std::string render_markdown(const Profile& profile) {
  std::string page = fmt::format(
      "# Assay profile\n\n{}\n\n| Column | Type | Missing | Distinct | Values "
      "|\n|---|---|--:|--:|---|\n",
      escape_markup(describe_table(profile)));
  for (const ColumnProfile& column : profile.columns) {
    page += fmt::format("| {} | {} | {} | {} | {} |\n", escape_markup(column.name), column.type,
                        with_commas(column.missing), with_commas(column.distinct),
                        escape_markup(describe_values(column)));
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
