#include "assay/render/sarif.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "assay/base/sha256.h"
#include "assay/render/json_parts.h"

namespace assay {
namespace {

std::string_view level_of(Severity severity) {
  constexpr std::array kLevels = {"note", "warning", "warning", "error"};
  return kLevels.at(static_cast<size_t>(severity));
}

// SARIF reads braces as placeholders and brackets as links.
Json sarif_message(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '{' || c == '}') escaped += c;
    if (c == '[' || c == ']') escaped += '\\';
    escaped += c;
  }
  return {{"text", escaped}};
}

std::string uri_of(std::string_view path) {
  if (path == "-") return "stdin";
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const bool plain = kPlain.find(c) != std::string_view::npos;
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

Json sarif_rule(const Rule* rule) {
  return {{"id", rule->code},
          {"shortDescription", sarif_message(rule->finds)},
          {"fullDescription", sarif_message(rule->why)},
          {"help", sarif_message(rule->remedy)},
          {"defaultConfiguration", {{"level", level_of(rule->severity)}}},
          {"properties", {{"tags", Json::array({name_of(rule->category)})}}}};
}

// `rules` collects the rules that the results refer to.
Json sarif_result(const Finding& finding, const std::string& path,
                  std::vector<const Rule*>& rules) {
  if (std::ranges::count(rules, finding.rule) == 0) rules.push_back(finding.rule);
  // Viewers need a line, and a column's place is the header.
  const Json location = {
      {"physicalLocation",
       {{"artifactLocation", {{"uri", uri_of(path)}}}, {"region", {{"startLine", 1}}}}},
      {"logicalLocations", array_of(finding.columns, [](const std::string& column) -> Json {
         return {{"name", column}, {"kind", "member"}};
       })}};
  Json properties = finding_json(finding);
  const std::string identity =
      fmt::format("{}\n{}\n{}", finding.rule->code, fmt::join(finding.columns, "\n"),
                  properties["evidence"].value("parts", Json()).dump());
  properties.erase("message");
  return {{"ruleId", finding.rule->code},
          {"ruleIndex", std::ranges::find(rules, finding.rule) - rules.begin()},
          {"level", level_of(finding.severity)},
          {"message", sarif_message(fmt::format("{} {}", finding.message, remedy_of(finding)))},
          {"locations", Json::array({location})},
          {"partialFingerprints", {{"ruleAndColumns/v1", sha256(identity)}}},
          {"properties", properties}};
}

}  // namespace

std::string render_sarif(const Report& report) {
  std::vector<const Rule*> rules;
  Json results = array_of(report.findings, [&](const Finding& finding) {
    return sarif_result(finding, report.data.path, rules);
  });
  for (const Ignored& entry : report.ignored) {
    for (const Finding& finding : entry.findings) {
      results.push_back(sarif_result(finding, report.data.path, rules));
      results.back()["suppressions"].push_back(
          {{"kind", "external"}, {"justification", entry.reason}});
    }
  }
  const Json invocation = {
      {"executionSuccessful", report.complete},
      {"toolExecutionNotifications",
       array_of(report.not_checked, [](const NotChecked& entry) -> Json {
         return {{"level", "note"},
                 {"message",
                  sarif_message(fmt::format("Not checked: {}. {}", entry.what, entry.reason))}};
       })}};
  Json properties = {{"outcome", name_of(report.outcome())}, {"risk_score", report.risk_score()}};
  if (report.audit) properties["verdict"] = name_of(report.audit->verdict);
  const Json driver = {{"name", "Assay"},
                       {"version", report.provenance.version},
                       {"rules", array_of(rules, sarif_rule)}};
  const Json run = {{"tool", {{"driver", driver}}},
                    {"invocations", Json::array({invocation})},
                    {"results", results},
                    {"properties", properties}};
  return dump({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
               {"version", "2.1.0"},
               {"runs", Json::array({run})}});
}

}  // namespace assay
