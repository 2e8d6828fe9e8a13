#include "assay/scan/group.h"

#include <algorithm>
#include <span>
#include <unordered_set>

#include <fmt/core.h>

#include "assay/base/text.h"

namespace assay {
namespace {

constexpr size_t kMostSeparateFindings = 3;

std::vector<std::string> columns_accused_by(std::span<const Finding> findings) {
  std::vector<std::string> columns;
  std::unordered_set<std::string_view> seen;
  for (const Finding& finding : findings) {
    for (const std::string& column : finding.columns) {
      if (seen.insert(column).second) columns.push_back(column);
    }
  }
  return columns;
}

}  // namespace

std::vector<Finding> group_like_findings(std::vector<Finding> findings) {
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
  std::vector<Finding> grouped;
  for (auto first = findings.begin(); first != findings.end();) {
    const Severity severity = first->severity;
    const auto last = std::find_if(first + 1, findings.end(), [&](const Finding& next) {
      return next.severity != severity || first->columns.size() != 1 || next.columns.size() != 1;
    });
    std::vector<std::string> columns = columns_accused_by({first, last});
    if (last == first + 1 ||
        columns.size() <= (severity == Severity::kLow ? 1 : kMostSeparateFindings)) {
      grouped.insert(grouped.end(), first, last);
    } else {
      Finding& joined = grouped.emplace_back(*first);
      joined.message += fmt::format(" Likewise {}.", quote_all(std::span(columns).subspan(1)));
      joined.evidence.emplace_back("evidence_of", columns.front());
      joined.columns = std::move(columns);
    }
    first = last;
  }
  return grouped;
}

}  // namespace assay
