#include "assay/leakage/diff_lists.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "assay/base/text.h"

namespace assay {
namespace {

// A code and a column. A column that is vouched for has no code, and a finding may have no column.
using Key = std::pair<std::string_view, std::string>;

std::vector<Key> keys_of(const Finding& finding) {
  std::vector<Key> keys;
  keys.reserve(finding.columns.size());
  for (const std::string& column : finding.columns) keys.emplace_back(finding.rule->code, column);
  if (keys.empty()) keys.emplace_back(finding.rule->code, "");
  return keys;
}

std::set<Key> silences_of(const Report& report) {
  std::set<Key> keys;
  for (const Ignored& entry : report.ignored) keys.emplace(entry.rule->code, entry.column);
  for (const auto& known : report.data.known) keys.emplace("", known.first);
  return keys;
}

using NamedInputs = std::vector<std::pair<std::string, std::string>>;

NamedInputs basis_of(const Report& report) {
  const DataSummary& data = report.data;
  return {{"target", data.target},
          {"positive", data.positive},
          {"metric", report.audit ? std::string(report.audit->metric.key) : ""},
          {"estimator", report.audit ? report.audit->estimator : ""},
          {"entity", data.entity},
          {"time", data.time},
          {"horizon", data.horizon}};
}

NamedInputs other_inputs_of(const Report& report) {
  const Provenance& provenance = report.provenance;
  const auto until = std::ranges::find(report.columns, "available_until", &ColumnRecord::role);
  std::vector<std::string> silences;
  for (const auto& [code, column] : silences_of(report)) {
    silences.push_back(code.empty() ? quote(column) + " known"
                                    : fmt::format("{} {}", code, quote(column)));
  }
  return {{"data", provenance.data_sha256},
          {"rows", with_commas(report.data.rows)},
          {"config", provenance.config_sha256},
          {"forbidden", quote_all(report.data.forbidden, report.data.forbidden.size())},
          {"silenced", fmt::format("{}", fmt::join(silences, ", "))},
          {"from_period", report.data.from_period},
          {"available_until", until == report.columns.end() ? "" : until->name},
          {"split", report.data.split},
          {"test", provenance.test_sha256},
          {"earlier", provenance.earlier_sha256},
          {"folds",
           report.audit && report.audit->scheme ? std::string(name_of(*report.audit->scheme)) : ""},
          {"evidence_level", report.audit ? std::string(evidence_level(report.audit->tier)) : ""},
          {"seed", std::to_string(provenance.seed)},
          {"version", provenance.version}};
}

std::vector<ChangedInput> changes_between(const NamedInputs& before, const NamedInputs& after) {
  std::vector<ChangedInput> changes;
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i] != after[i])
      changes.push_back({before[i].first, before[i].second, after[i].second});
  }
  return changes;
}

}  // namespace

std::vector<ChangedInput> changed_basis(const Report& before, const Report& after) {
  return changes_between(basis_of(before), basis_of(after));
}

std::vector<ChangedInput> changed_inputs(const Report& before, const Report& after) {
  return changes_between(other_inputs_of(before), other_inputs_of(after));
}

bool is_measured_leakage(const Finding& finding) {
  return finding.basis == Basis::kMeasured && finding.rule->category == Category::kTargetLeakage;
}

std::vector<Finding> findings_beyond(const Report& own, const Report& other) {
  std::map<Key, Severity> held;
  for (const Finding& finding : other.findings) {
    for (const Key& key : keys_of(finding)) held[key] = std::max(held[key], finding.severity);
  }
  std::vector<Finding> beyond;
  for (Finding finding : own.findings) {
    if (is_measured_leakage(finding) && finding.columns.empty()) continue;
    const auto is_held = [&](const std::string& column) {
      const auto found = held.find({finding.rule->code, column});
      return found != held.end() &&
             (found->second >= finding.severity || is_measured_leakage(finding));
    };
    const bool gone =
        finding.columns.empty() ? is_held("") : std::ranges::all_of(finding.columns, is_held);
    std::erase_if(finding.columns, is_held);
    if (!gone) beyond.push_back(std::move(finding));
  }
  return beyond;
}

bool is_silenced_in(const Report& report, const Finding& finding) {
  const std::set<Key> silences = silences_of(report);
  return std::ranges::any_of(keys_of(finding), [&](const Key& key) {
    return silences.contains(key) || silences.contains({"", key.second});
  });
}

}  // namespace assay
