#include "assay/scan/ignore.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/contract/column_lookup.h"
#include "assay/finding/catalogue.h"

namespace assay {

std::vector<Ignored> resolve_ignores(std::span<const Ignore> entries, const Table& table,
                                     std::span<const Rule* const> rules) {
  std::vector<Ignored> ignored;
  for (const Ignore& entry : entries) {
    const Rule* rule = find_rule(rules, entry.code.text);
    if (!rule) {
      throw Error("BAD_CONFIG",
                  fmt::format("{}: {} is not a rule of the scan, and only those can be ignored.",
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
  std::erase_if(findings, [&](const Finding& finding) {
    const std::string column = finding.columns.empty() ? "" : finding.columns.front();
    const auto entry = std::ranges::find_if(ignored, [&](const Ignored& one) {
      return one.rule == finding.rule && one.column == column;
    });
    if (entry == ignored.end()) return false;
    entry->findings.push_back(finding);
    return true;
  });
}

}  // namespace assay
