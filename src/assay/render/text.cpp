#include "assay/render/text.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "assay/base/text.h"
#include "assay/render/advice.h"
#include "assay/render/audit_text.h"
#include "assay/render/code_text.h"
#include "assay/render/sentences.h"
#include "assay/render/terminal.h"

namespace assay {
namespace {

// Of the scan's findings, an audit spells out the critical ones and this many others.
constexpr size_t kScanFindingsInAnAudit = 2;

void write_in_brief(std::span<const Finding* const> findings, TerminalText& out) {
  if (findings.empty()) return;
  std::vector<std::string> codes;
  for (const Finding* finding : findings) {
    std::string code = fmt::format("{} ({})", finding->rule->code, name_of(finding->severity));
    if (codes.empty() || codes.back() != code) codes.push_back(std::move(code));
  }
  out.paragraph("also     ",
                fmt::format("{}; in full with --json or assay scan.", fmt::join(codes, ", ")));
}

void write_findings(const Report& report, TerminalText& out) {
  const std::string_view headline = report.audit ? report.audit->headline : std::string_view();
  std::vector<Finding> findings = report.findings;
  if (report.audit) {
    write_suspects(*report.audit, report.data, out);
    std::erase_if(findings, [&](const Finding& one) { return suspect_behind(one, report); });
  }
  if (!findings.empty()) out.blank_line();
  std::vector<const Finding*> in_brief;
  size_t spelled_out = 0;
  for (const Finding& finding : findings) {
    if (report.audit && finding.from_scan && finding.severity != Severity::kCritical &&
        (finding.severity == Severity::kLow || ++spelled_out > kScanFindingsInAnAudit)) {
      in_brief.push_back(&finding);
      continue;
    }
    const bool already_said = headline.find(finding.message) != std::string_view::npos;
    out.paragraph(fmt::format("{:<9}", name_of(finding.severity)),
                  fmt::format("{}: {}{}{}", finding.rule->code, already_said ? "" : finding.message,
                              already_said ? "" : " ", remedy_of(finding)));
  }
  write_in_brief(in_brief, out);
}

template <class Items, class Describe>
void write_list(std::string_view heading, const Items& items, Describe describe,
                TerminalText& out) {
  if (!items.empty()) out.paragraph("", heading);
  for (const auto& item : items) out.paragraph("  - ", describe(item));
}

}  // namespace

std::string render_text(const Report& report) {
  TerminalText out;
  if (report.audit) {
    out.paragraph("", fmt::format("{} (outcome: {}, evidence: {})", name_of(report.audit->verdict),
                                  name_of(report.outcome()), evidence_level(report.audit->tier)));
    out.paragraph("", report.audit->headline);
    write_audit(*report.audit, !report.data.entity.empty(), out);
  } else {
    out.paragraph(
        "", fmt::format("Outcome: {}. {}", name_of(report.outcome()), count_findings(report)));
  }
  if (report.gate) out.paragraph("  Gate: ", describe_gate(*report.gate));
  if (report.code) {
    write_code_findings(report, out);
    out.blank_line();
    out.paragraph("Read: ", describe_code(*report.code));
  } else {
    write_findings(report, out);
    out.blank_line();
    out.paragraph("Data: ", describe_data(report.data));
  }
  write_list("Ignored:", report.ignored, describe_ignored, out);
  write_list("Not checked:", report.not_checked, describe_not_checked, out);
  return out.text();
}

namespace {

std::string profile_text(const Profile& profile, bool numbered) {
  constexpr size_t kWidestName = 28;
  size_t width = 6;
  for (const ColumnProfile& column : profile.columns) {
    width = std::max(width, std::min(column.name.size(), kWidestName));
  }
  TerminalText out;
  out.paragraph("", describe_table(profile));
  out.blank_line();
  size_t number = 0;
  const auto write_row = [&](const auto&... cells) {
    const std::string place = number++ == 0 ? "" : std::to_string(number - 1);
    out.line(numbered ? fmt::format("{:>4} ", place) : "",
             fmt::format("{1:<{0}}  {2:<7} {3:>9} {4:>9}  {5}", width, cells...));
  };
  write_row("column", "type", "missing", "distinct", "values");
  for (const ColumnProfile& column : profile.columns) {
    write_row(column.name, column.type, with_commas(column.missing), with_commas(column.distinct),
              describe_values(column));
  }
  return out.text();
}

}  // namespace

std::string render_text(const Profile& profile) { return profile_text(profile, false); }
std::string render_numbered(const Profile& profile) { return profile_text(profile, true); }

std::string render_text(std::span<const Rule* const> rules) {
  TerminalText out;
  for (const Rule* rule : rules) {
    out.line("", fmt::format("{:<34}{:<16}{}", rule->code, name_of(rule->category),
                             name_of(rule->severity)));
  }
  out.blank_line();
  if (rules.size() == 1) {
    out.paragraph("Finds:  ", rules.front()->finds);
    out.paragraph("Why:    ", rules.front()->why);
    out.paragraph("Remedy: ", rules.front()->remedy);
  } else {
    out.line("", "assay rules CODE explains one.");
  }
  return out.text();
}

std::string render_note(std::string_view note) { return escape_controls(note) + '\n'; }

std::string render_text(const Error& error) {
  TerminalText out;
  out.line("error: ", error.what());
  if (!error.hint().empty()) out.line("hint: ", error.hint());
  return out.text();
}

}  // namespace assay
