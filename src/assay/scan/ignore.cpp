#include "assay/scan/ignore.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/contract/column_lookup.h"
#include "assay/finding/catalogue.h"
#include "assay/scan/checks.h"

namespace assay {
namespace {

Ignored* find_entry(std::span<Ignored> ignored, const Rule* rule, std::string_view column) {
  const auto entry = std::ranges::find_if(
      ignored, [&](const Ignored& one) { return one.rule == rule && one.column == column; });
  return entry == ignored.end() ? nullptr : &*entry;
}

// Whether the finding is only a doubt that its columns are known at prediction time.
bool asks_when_known(const Finding& finding) {
  const Rule* rule = finding.rule;
  return finding.basis == Basis::kSuspected && !finding.columns.empty() &&
         (rule->category == Category::kTargetLeakage || rule->category == Category::kTime ||
          rule == kIdPredictsCheck.rule);
}

}  // namespace

std::vector<Ignored> resolve_ignores(std::span<const Ignore> entries, const Table& table,
                                     std::span<const Rule* const> rules) {
  std::vector<Ignored> ignored;
  for (const Ignore& entry : entries) {
    const Rule* rule = find_rule(rules, entry.code.text);
    if (!rule) {
      throw Error("BAD_CONFIG",
                  fmt::format("{}: {} is not a rule that can be ignored. A suspect is answered "
                              "under known_before_prediction.",
                              entry.code.origin, quote(entry.code.text)),
                  suggest_rule(rules, entry.code.text));
    }
    if (entry.columns.empty()) ignored.push_back({rule, "", entry.reason});
    for (const Declared& name : split_lists(table, entry.columns)) {
      ignored.push_back({rule, table.column(find_column(table, name)).name(), entry.reason});
    }
  }
  return ignored;
}

void set_aside_ignored(std::vector<Finding>& findings, std::span<Ignored> ignored) {
  const std::vector<std::string> no_column = {""};
  std::erase_if(findings, [&](const Finding& finding) {
    const std::vector<std::string>& columns = finding.columns.empty() ? no_column : finding.columns;
    const auto entry_for = [&](const std::string& column) {
      return find_entry(ignored, finding.rule, column);
    };
    if (!std::ranges::all_of(columns, entry_for)) return false;
    for (const std::string& column : columns) entry_for(column)->findings.push_back(finding);
    return true;
  });
}

void set_aside_vouched(std::vector<Finding>& findings, const Dataset& data,
                       std::vector<Ignored>& ignored) {
  std::erase_if(findings, [&](const Finding& finding) {
    const auto is_known = [&](const std::string& column) { return data.find_known(column); };
    if (!asks_when_known(finding) || !std::ranges::all_of(finding.columns, is_known)) return false;
    for (const std::string& column : finding.columns) {
      Ignored* entry = find_entry(ignored, finding.rule, column);
      if (!entry)
        entry = &ignored.emplace_back(Ignored{finding.rule, column, is_known(column)->reason});
      entry->findings.push_back(finding);
    }
    return true;
  });
}

}  // namespace assay
