// What was found, what answers it, and what was silenced or not looked for.

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/ranges.h>

#include "assay/base/text.h"
#include "assay/render/advice.h"
#include "assay/render/html/audit/sections.h"
#include "assay/render/sentences.h"

namespace assay::html {
namespace {

struct EvidenceSpeller {
  std::string operator()(bool value) const { return value ? "yes" : "no"; }
  std::string operator()(size_t value) const { return with_commas(value); }
  std::string operator()(const std::string& value) const { return value; }
  std::string operator()(double value) const {
    return std::isfinite(value) ? fmt::format("{:.10g}", value + 0.0) : "";
  }
  template <class Item>
  std::string operator()(const std::vector<Item>& values) const {
    std::vector<std::string> parts(values.size());
    std::ranges::transform(values, parts.begin(), *this);
    return fmt::format("{}", fmt::join(parts, ", "));
  }
};

Markup evidence_list(const Finding& finding) {
  std::vector<std::pair<std::string, Markup>> entries = {
      {"columns", prose(quote_all(finding.columns, finding.columns.size()))}};
  for (auto [name, value] : finding.evidence) {
    std::ranges::replace(name, '_', ' ');
    entries.emplace_back(name, prose(std::visit(EvidenceSpeller(), value)));
  }
  return definitions(entries);
}

Markup labelled_paragraph(const char* label, std::string_view text) {
  return text.empty() ? Markup() : wrap("p", wrap("b", label) + " " + prose(text));
}

Markup finding_card(const Finding& finding, const Report& report) {
  constexpr std::array kTones = {Tone::kNeutral, Tone::kCaution, Tone::kWarning, Tone::kBad};
  const Tone tone = kTones.at(static_cast<size_t>(finding.severity));
  std::string message = finding.message;
  if (const Suspect* suspect = suspect_behind(finding, report); suspect && report.audit) {
    message += ' ' + describe_cost(*suspect, report.audit->metric);
  }
  return element(
      "article", {{"id", id_of(finding, report)}, {"class", class_of(tone)}},
      wrap("h3", "labels",
           badge(tone, name_of(finding.severity)) + " " + wrap("code", finding.rule->code) + " " +
               wrap("span", name_of(finding.basis))) +
          paragraph(message) + code_lines_of(finding) +
          labelled_paragraph("Remedy.", remedy_without_lines(finding)) +
          folded("Why it matters, and the evidence",
                 footnote(finding.rule->why) + evidence_list(finding)));
}

}  // namespace

std::string id_of(const Finding& finding, const Report& report) {
  return fmt::format("finding-{}", &finding - report.findings.data() + 1);
}

Section findings_section(const Report& report) {
  if (report.kind == "audit-plan" && report.findings.empty()) return {};
  constexpr std::string_view kSaidByTheHeading = "Findings: ";
  const std::string count = count_findings(report);
  Markup body =
      paragraph(count.substr(count.starts_with(kSaidByTheHeading) ? kSaidByTheHeading.size() : 0));
  if (!report.findings.empty()) {
    body += footnote(
        "A critical finding blocks; a high or medium one asks for review. The risk score adds 30, "
        "15, 7 or 3 for each finding, by severity, up to 100.");
  }
  for (const Finding& finding : report.findings) body += finding_card(finding, report);
  return {"findings", "Findings", body};
}

Section lines_section(const Report& report) {
  Markup body;
  for (const auto& [when, yaml] : lines_to_paste(report)) {
    body += wrap("p", when) + wrap("pre", yaml);
  }
  return {kLinesId, "Answering the suspects", body};
}

Section ignored_section(const Report& report) {
  Markup items;
  for (const Ignored& entry : report.ignored) {
    Markup item = prose(describe_ignored(entry));
    for (const Finding& finding : entry.findings) item += footnote(finding.message);
    items += wrap("li", item);
  }
  if (items.empty()) return {};
  return {
      "ignored", "Ignored",
      paragraph(fmt::format("{} They have no say in the outcome.",
                            report.code ? "Comments in the code silence these."
                                        : "The config silences these, for the reasons given.")) +
          wrap("ul", items)};
}

Section not_checked_section(const Report& report) {
  Markup items;
  for (const auto& [what, reason] : report.not_checked) {
    items += wrap("li", wrap("b", prose(what) + ".") + " " + prose(reason));
  }
  if (items.empty()) return {};
  return {kNotCheckedId, "Not checked",
          paragraph("This report says nothing about these, for or against.") +
              wrap("div", "callout", wrap("ul", items))};
}

}  // namespace assay::html
