#include "assay/render/sentences.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "assay/base/text.h"
#include "assay/render/text_width.h"

namespace assay {

std::string count_findings(const Report& report) {
  std::vector<std::string> counts;
  for (const Severity severity :
       {Severity::kCritical, Severity::kHigh, Severity::kMedium, Severity::kLow}) {
    const auto count = std::ranges::count(report.findings, severity, &Finding::severity);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name_of(severity)));
  }
  std::string_view incomplete;
  if (!report.complete) {
    incomplete = report.code ? " Some of the code could not be checked."
                             : " A check that was asked for could not run.";
  }
  if (counts.empty()) return fmt::format("No findings.{}", incomplete);
  return fmt::format("Findings: {}. Risk score {}.{}", fmt::join(counts, ", "), report.risk_score(),
                     incomplete);
}

std::string describe_data(const DataSummary& data) {
  std::string text =
      fmt::format("{}, {}", count_of(data.rows, "row"), count_of(data.features, "feature"));
  if (!data.entity.empty()) text += ", " + count_of(data.entities, "entity", "entities");
  if (!data.time.empty()) text += ", " + count_of(data.periods, "period");
  text += '.';
  if (!data.positive.empty()) {
    text += fmt::format(" Positive: {} = {} ({}).", quote(data.target), quote(data.positive),
                        count_of(data.positives, "row"));
  }
  if (!data.horizon.empty()) text += fmt::format(" Label horizon: {}.", data.horizon);
  for (const auto& [column, reason] : data.known) {
    text += fmt::format(" Known before the prediction: {} ({}).", quote(column), reason);
  }
  std::vector<std::string> parts(data.parts.size());
  std::ranges::transform(data.parts, parts.begin(), [](const PartSummary& part) {
    return fmt::format("{} {}", with_commas(part.rows), part.name);
  });
  if (!parts.empty()) text += fmt::format(" Split: {} rows.", fmt::join(parts, ", "));
  if (!data.found_config.empty()) text += fmt::format(" Config: {}.", data.found_config);
  for (const std::string& note : data.notes) text += ' ' + note;
  return text;
}

std::string describe_code(const CodeSummary& code) {
  const auto scores =
      static_cast<size_t>(std::ranges::count(code.evaluations, true, &Evaluation::scored));
  return fmt::format("{} ({}), of which {} {} a model; followed {} and {}.",
                     count_of(code.files, "file"), count_of(code.lines, "line"),
                     code.files_that_fit == 0 ? "none" : with_commas(code.files_that_fit),
                     code.files_that_fit > 1 ? "fit" : "fits", count_of(scores, "score"),
                     count_of(code.evaluations.size() - scores, "prediction"));
}

std::string excerpt_of(const Location& location) {
  constexpr size_t kWidestExcerpt = 200;
  std::string text = location.text;
  std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\f'; }, ' ');
  return shorten_to_width(trim(text), kWidestExcerpt);
}

std::string place_before(const Finding& finding) {
  return finding.location ? place_of(*finding.location) + ": " : "";
}

std::string describe_cost(const Suspect& suspect, const MetricName& metric) {
  if (!suspect.cost) return "Its cost was not measured by itself.";
  const Gap& cost = *suspect.cost;
  return fmt::format("Worth {:.4f} {} ({:.4f} with, {:.4f} without; 95%: {:.4f} to {:.4f}){}{}.",
                     cost.leakage, metric.label, cost.with_forbidden, cost.deployable, cost.low,
                     cost.high,
                     suspect.window == Window::kAcrossTime ? " in folds that mix the periods" : "",
                     suspect.beside_the_others ? " beside the other suspects" : "");
}

std::string describe_gate(const InflationGate& gate) {
  return fmt::format("leakage of {:.4f} is {} the limit of {}", gate.inflation,
                     gate.triggered() ? "over" : "within", gate.limit);
}

std::string describe_ignored(const Ignored& entry) {
  const std::string silenced = entry.findings.empty()
                                   ? "it silenced nothing"
                                   : std::string(name_of(entry.findings.front().severity));
  if (!entry.findings.empty() && entry.findings.front().location) {
    std::vector<std::string> places;
    for (const Finding& finding : entry.findings) {
      if (finding.location) places.push_back(place_of(*finding.location));
    }
    return fmt::format("{}: {} ({}){}{}", fmt::join(places, ", "), entry.rule->code, silenced,
                       entry.reason.empty() ? "" : ": ", entry.reason);
  }
  return fmt::format("{} for {} ({}): {}", entry.rule->code,
                     entry.column.empty() ? "no column" : quote(entry.column), silenced,
                     entry.reason);
}

std::string describe_not_checked(const NotChecked& entry) {
  return fmt::format("{}. {}", entry.what, entry.reason);
}

std::vector<std::pair<std::string, std::string>> provenance_entries(const Report& report) {
  const Provenance& provenance = report.provenance;
  std::vector<std::pair<std::string, std::string>> entries = {
      {report.code ? "Code SHA-256" : "Data SHA-256", provenance.data_sha256},
      {"Config SHA-256", provenance.config_sha256},
      {"Test file SHA-256", provenance.test_sha256},
      {"Earlier extract SHA-256", provenance.earlier_sha256},
      {"Estimator", report.audit ? report.audit->estimator : ""},
      {"Seed", report.code ? "" : std::to_string(provenance.seed)},
      {"Assay version", provenance.version}};
  std::erase_if(entries, [](const auto& entry) { return entry.second.empty(); });
  return entries;
}

std::string describe_table(const Profile& profile) {
  std::string text = fmt::format("{}, {}.", count_of(profile.rows, "row"),
                                 count_of(profile.column_count, "column"));
  if (profile.columns.size() < profile.column_count) {
    text += fmt::format(" Showing the first {}; --max-columns gives more.",
                        with_commas(profile.columns.size()));
  }
  for (const std::string& note : profile.notes) text += ' ' + note;
  return text;
}

std::string describe_values(const ColumnProfile& column) {
  std::vector<std::string> parts;
  if (!column.role.empty()) parts.push_back(fmt::format("[{}]", column.role));
  if (column.identifier) parts.emplace_back("[id]");
  if (!column.personal_data.empty()) {
    parts.push_back(fmt::format("[personal: {}]", fmt::join(column.personal_data, ", ")));
  }
  if (!column.least.empty())
    parts.push_back(fmt::format("{} to {}:", column.least, column.greatest));
  parts.push_back(fmt::format("{}", fmt::join(column.samples, ", ")));
  return fmt::format("{}", fmt::join(parts, " "));
}

}  // namespace assay
