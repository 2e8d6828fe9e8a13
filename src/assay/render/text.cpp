#include "assay/render/text.h"

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/render/audit_text.h"
#include "assay/render/terminal.h"

namespace assay {
namespace {

void write_findings(const Report& report, TerminalText& out) {
  const std::string_view headline = report.audit ? report.audit->headline : std::string_view();
  if (!report.findings.empty()) out.blank_line();
  for (const Finding& finding : report.findings) {
    const bool already_said = headline.find(finding.message) != std::string_view::npos;
    out.paragraph(fmt::format("{:<9}", name_of(finding.severity)),
                  fmt::format("{}: {}{}{}", finding.rule->code, already_said ? "" : finding.message,
                              already_said ? "" : " ", remedy_of(finding)));
  }
}

void write_data(const DataSummary& data, TerminalText& out) {
  std::string text =
      fmt::format("{}, {}", count_of(data.rows, "row"), count_of(data.features, "feature"));
  if (!data.entity.empty()) text += ", " + count_of(data.entities, "entity", "entities");
  if (!data.time.empty()) text += ", " + count_of(data.periods, "period");
  text += '.';
  if (!data.positive.empty()) {
    text += fmt::format(" Positive: {} = {} ({}).", quote(data.target), quote(data.positive),
                        count_of(data.positives, "row"));
  }
  for (const std::string& note : data.notes) text += ' ' + note;
  out.paragraph("Data: ", text);
}

}  // namespace

std::string render_text(const Report& report) {
  TerminalText out;
  if (report.audit) {
    out.paragraph("", fmt::format("{} (outcome: {}, evidence: {})", name_of(report.audit->verdict),
                                  name_of(report.outcome()), evidence_level(report.audit->tier)));
    out.paragraph("", report.audit->headline);
    write_audit(*report.audit, !report.data.entity.empty(), out);
  }
  if (report.gate) {
    out.paragraph("  Gate: ",
                  fmt::format("leakage of {:.4f} is {} the limit of {}", report.gate->inflation,
                              report.gate->triggered() ? "over" : "within", report.gate->limit));
  }
  write_findings(report, out);
  out.blank_line();
  write_data(report.data, out);
  if (!report.not_checked.empty()) out.paragraph("", "Not checked:");
  for (const NotChecked& entry : report.not_checked) {
    out.paragraph("  - ", fmt::format("{}. {}", entry.what, entry.reason));
  }
  return out.text();
}

std::string render_text(const Error& error) {
  TerminalText out;
  out.line("error: ", error.what());
  if (!error.hint().empty()) out.line("hint: ", error.hint());
  return out.text();
}

}  // namespace assay
