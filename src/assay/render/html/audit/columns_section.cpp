#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/render/html/audit/sections.h"
#include "assay/render/score_steps.h"

namespace assay::html {
namespace {

constexpr size_t kColumnsInView = 30;

struct ColumnLine {
  const ColumnRecord* record;
  Markup findings;  // Links to those that accuse it.

  auto rank() const {
    return std::tuple(findings.empty(), record->role == "feature",
                      -record->score_alone.value_or(std::numeric_limits<double>::lowest()));
  }
};

std::vector<ColumnLine> ranked_columns(const Report& report) {
  std::map<std::string_view, Markup> links;
  for (const Finding& finding : report.findings) {
    std::string words = lower_ascii(finding.rule->code);
    std::ranges::replace(words, '_', ' ');
    for (const std::string& column : finding.columns) {
      links[column] += wrap("small", link_to(id_of(finding, report), words));
    }
  }
  std::vector<ColumnLine> lines;
  lines.reserve(report.columns.size());
  for (const ColumnRecord& record : report.columns) lines.push_back({&record, links[record.name]});
  std::ranges::stable_sort(lines, {}, &ColumnLine::rank);
  return lines;
}

Markup columns_table(std::span<const ColumnLine> lines, const MetricName& metric) {
  TextTable table{{"Column", "Role", "Empty cells", fmt::format("{} alone", metric.label)}, 2};
  for (const auto& [record, findings] : lines) {
    Markup empty = with_commas(record->missing);
    if (const std::optional<double> rate = record->positive_rate_where_missing) {
      empty += wrap("small", fmt::format("{:.1f}% positive", 100 * *rate));
    }
    table.rows.push_back({user_name(record->name) + findings,
                          record->role + wrap("small", record->type), empty,
                          record->score_alone ? spell_score(*record->score_alone) : ""});
  }
  return render_table(table);
}

}  // namespace

Section columns_section(const Report& report) {
  if (!report.audit || report.columns.empty()) return {};
  const MetricName& metric = report.audit->metric;
  const std::vector<ColumnLine> lines = ranked_columns(report);
  const std::span<const ColumnLine> all = lines;
  const size_t in_view = std::min(all.size(), kColumnsInView);
  const std::string lead =
      report.audit->measurements.empty()
          ? ""
          : " Those that a finding names come first, then those with a role, then the rest by the "
            "score that each reaches alone. A strong column need not be a leak.";
  const bool any_rate = std::ranges::any_of(report.columns, [](const ColumnRecord& column) {
    return column.positive_rate_where_missing.has_value();
  });
  return {
      "columns", "Columns",
      paragraph(fmt::format("{}.{}", count_of(all.size(), "column"), lead)) +
          footnote(any_rate
                       ? "Under each count of empty cells is how many of those rows are positive."
                       : "") +
          columns_table(all.first(in_view), metric) +
          folded(count_of(all.size() - in_view, "more column"),
                 columns_table(all.subspan(in_view), metric))};
}

}  // namespace assay::html
