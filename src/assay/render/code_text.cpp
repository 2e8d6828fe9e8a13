#include "assay/render/code_text.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/render/sentences.h"

namespace assay {
namespace {

void write_code_finding(const Finding& finding, const Location& location, TerminalText& out) {
  out.blank_line();
  out.line("", fmt::format("{}: {}: {}", place_of(location), name_of(finding.severity),
                           finding.rule->code));
  out.paragraph("  ", finding.message);
  out.line("  ", fmt::format("{:>4} | {}", location.line, excerpt_of(location)));
  for (const auto& [role, other] : finding.related) {
    out.line("  ", fmt::format("{}: {}", place_of(other), role));
    out.line("  ", fmt::format("{:>4} | {}", other.line, excerpt_of(other)));
  }
  out.paragraph("  Fix: ", remedy_of(finding));
}

}  // namespace

void write_code_findings(const Report& report, TerminalText& out) {
  std::vector<Finding> findings = report.findings;
  std::ranges::stable_sort(findings, {}, &Finding::location);
  for (const Finding& finding : findings) {
    if (finding.location) write_code_finding(finding, *finding.location, out);
  }
}

}  // namespace assay
