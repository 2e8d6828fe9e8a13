#include "assay/finding/explanation.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"

namespace assay {
namespace {

const ColumnRecord& find_record(const Report& report, const std::string& name) {
  const auto found = std::ranges::find(report.columns, name, &ColumnRecord::name);
  if (found != report.columns.end()) return *found;
  std::vector<std::string> names(report.columns.size());
  std::ranges::transform(report.columns, names.begin(), &ColumnRecord::name);
  const auto nearest = nearest_name(name, names);
  throw Error("UNKNOWN_COLUMN", fmt::format("The audited table has no column {}.", quote(name)),
              nearest ? fmt::format("Did you mean {}?", quote(*nearest))
                      : fmt::format("Its columns are {}.", quote_all(names, 12)));
}

}  // namespace

Explanation explain_column(Report report, const std::string& name) {
  if (!report.audit) {
    throw Error("BAD_REPORT",
                fmt::format("This is {}, which keeps no record of each column.",
                            report.code ? "a report on code" : "a scan"),
                "Save an audit with assay audit --json.");
  }
  Explanation explanation{find_record(report, name)};
  for (const Measurement& window : report.audit->measurements) {
    for (const ColumnShare& share : window.attribution.shares) {
      if (share.column != name) continue;
      explanation.shares.push_back({window.window, share.leakage, window.gap.leakage});
    }
  }
  for (const Suspect& suspect : report.audit->suspects) {
    if (std::ranges::count(suspect.columns, name) > 0) explanation.suspect = suspect;
  }
  for (const auto& [column, reason] : report.data.known) {
    if (column == name) explanation.known_because = reason;
  }
  std::erase_if(report.findings,
                [&](const Finding& one) { return std::ranges::count(one.columns, name) == 0; });
  std::erase_if(report.ignored, [&](const Ignored& entry) { return entry.column != name; });
  explanation.report = std::move(report);
  return explanation;
}

}  // namespace assay
