#include "assay/render/sarif.h"

#include <algorithm>
#include <array>
#include <map>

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

// Viewers need a line, and a column's place is the header.
Json sarif_place_in_table(const Finding& finding, const std::string& path) {
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uri_of(path)}}}, {"region", {{"startLine", 1}}}}},
          {"logicalLocations", array_of(finding.columns, [](const std::string& column) -> Json {
             return {{"name", column}, {"kind", "member"}};
           })}};
}

Json sarif_place_in_code(const Location& location) {
  const Json region = {{"startLine", location.file_line > 0 ? location.file_line : location.line},
                       {"snippet", {{"text", location.text}}}};
  Json place = {{"physicalLocation",
                 {{"artifactLocation", {{"uri", uri_of(location.file)}}}, {"region", region}}}};
  if (location.cell == 0) return place;
  place["logicalLocations"].push_back({{"name", fmt::format("cell {}", location.cell)},
                                       {"fullyQualifiedName", place_of(location)},
                                       {"kind", "cell"}});
  return place;
}

Json sarif_related_places(const Finding& finding) {
  size_t id = 0;
  return array_of(finding.related, [&](const RelatedLocation& related) {
    Json place = sarif_place_in_code(related.location);
    place["id"] = ++id;
    place["message"] = sarif_message(related.role);
    return place;
  });
}

// A finding in code is known by what its line says, not by where it stands, so that it keeps its
// fingerprint when lines move or a comment is added. Those that say the same are counted off.
std::map<const Finding*, std::string> fingerprints_in_code(const Report& report) {
  std::vector<const Finding*> findings;
  findings.reserve(report.findings.size());
  for (const Finding& finding : report.findings) findings.push_back(&finding);
  for (const Ignored& entry : report.ignored) {
    for (const Finding& finding : entry.findings) findings.push_back(&finding);
  }
  std::ranges::stable_sort(findings, {}, &Finding::location);
  std::map<std::string, size_t> times_seen;
  std::map<const Finding*, std::string> fingerprints;
  for (const Finding* finding : findings) {
    const std::optional<Location>& location = finding->location;
    if (!location) continue;
    std::string code = location->text.substr(0, location->text.find('#'));
    std::erase_if(code, [](char c) { return c == ' ' || c == '\t'; });
    const std::string identity =
        fmt::format("{}\n{}\n{}", finding->rule->code, location->file, code);
    fingerprints[finding] = sha256(fmt::format("{}\n{}", identity, ++times_seen[identity]));
  }
  return fingerprints;
}

std::string fingerprint_in_table(const Finding& finding, const Json& evidence) {
  return sha256(fmt::format("{}\n{}\n{}", finding.rule->code, fmt::join(finding.columns, "\n"),
                            evidence.value("parts", Json()).dump()));
}

}  // namespace

std::string render_sarif(const Report& report) {
  std::vector<const Rule*> rules;
  const std::map<const Finding*, std::string> fingerprints = fingerprints_in_code(report);
  const auto result_of = [&](const Finding& finding) {
    if (std::ranges::count(rules, finding.rule) == 0) rules.push_back(finding.rule);
    Json result = {
        {"ruleId", finding.rule->code},
        {"ruleIndex", std::ranges::find(rules, finding.rule) - rules.begin()},
        {"level", level_of(finding.severity)},
        {"message", sarif_message(fmt::format("{} {}", finding.message, remedy_of(finding)))}};
    Json properties = finding_json(finding);
    if (finding.location) {
      result["locations"].push_back(sarif_place_in_code(*finding.location));
      result["relatedLocations"] = sarif_related_places(finding);
      result["partialFingerprints"]["ruleAndLine/v1"] = fingerprints.at(&finding);
    } else {
      result["locations"].push_back(sarif_place_in_table(finding, report.data.path));
      result["partialFingerprints"]["ruleAndColumns/v1"] =
          fingerprint_in_table(finding, properties["evidence"]);
    }
    for (const char* said : {"message", "location", "related"}) properties.erase(said);
    result["properties"] = properties;
    return result;
  };
  Json results = array_of(report.findings, result_of);
  for (const Ignored& entry : report.ignored) {
    Json suppression = {{"kind", report.code ? "inSource" : "external"}};
    if (!entry.reason.empty()) suppression["justification"] = entry.reason;
    for (const Finding& finding : entry.findings) {
      results.push_back(result_of(finding));
      results.back()["suppressions"].push_back(suppression);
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
