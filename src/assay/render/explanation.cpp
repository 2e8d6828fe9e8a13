#include "assay/render/explanation.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "assay/base/text.h"
#include "assay/render/json_parts.h"
#include "assay/render/outline.h"
#include "assay/render/sentences.h"

namespace assay {
namespace {

const Audit& audit_of(const Explanation& explanation) {
  static const Audit none;
  return explanation.report.audit ? *explanation.report.audit : none;
}

bool is_a_feature(const ColumnRecord& column) {
  return column.role == "feature" || column.role == "forbidden";
}

std::string describe_standing(const Explanation& explanation) {
  if (!is_a_feature(explanation.column))
    return "It has a role of its own, and no model is given it as a feature.";
  if (explanation.column.role == "forbidden") return "It is declared unknown at prediction time.";
  if (explanation.suspect) {
    return explanation.suspect->basis == Basis::kProved
               ? "It is proved to leak."
               : "It is suspect, and nobody has answered for it.";
  }
  if (explanation.known_because)
    return fmt::format("It is declared known before the prediction: {}",
                       *explanation.known_because);
  if (audit_of(explanation).measurements.empty())
    return "No score was measured, so little is known of it.";
  return "It is not a suspect. That is no proof that it is known at prediction time.";
}

std::string describe_missing(const ColumnRecord& column, const DataSummary& data) {
  if (column.missing == 0) return "No cell is empty.";
  const auto rows = static_cast<double>(data.rows);
  std::string text =
      fmt::format("Empty in {} of {} ({:.1f}%).", with_commas(column.missing),
                  count_of(data.rows, "row"), 100 * static_cast<double>(column.missing) / rows);
  if (const auto rate = column.positive_rate_where_missing) {
    text += fmt::format(" Of those {:.1f}% are positive, against {:.1f}% of all rows.", 100 * *rate,
                        100 * static_cast<double>(data.positives) / rows);
  }
  return text;
}

Outline::List list_measurements(const Explanation& explanation) {
  const ColumnRecord& column = explanation.column;
  const Audit& audit = audit_of(explanation);
  Outline::List list{"Measured", {describe_missing(column, explanation.report.data)}};
  if (column.score_alone) {
    std::vector<std::string> folds;
    folds.reserve(column.score_alone_by_fold.size());
    for (const std::optional<double>& score : column.score_alone_by_fold)
      folds.push_back(score ? fmt::format("{:.3f}", *score) : "none");
    list.items.push_back(fmt::format("Alone, out of fold: {} {:.4f}. Fold by fold: {}.",
                                     audit.metric.label, *column.score_alone,
                                     fmt::join(folds, ", ")));
  }
  for (const WindowShare& share : explanation.shares) {
    list.items.push_back(fmt::format("Its share of the leakage is {:.4f} of {:.4f} ({} window).",
                                     share.leakage, share.of_leakage, name_of(share.window)));
  }
  if (const auto& suspect = explanation.suspect) {
    list.items.push_back((suspect->columns.size() > 1
                              ? fmt::format("{} together: ", quote_all(suspect->columns))
                              : "") +
                         describe_cost(*suspect, audit.metric));
  }
  return list;
}

std::vector<NotChecked> not_checked_of(const Explanation& explanation) {
  std::vector<NotChecked> entries;
  if (explanation.column.role == "feature" && !explanation.suspect) {
    entries.push_back({"What it adds to the score",
                       "That is measured for suspects and forbidden columns (--forbid)."});
  }
  entries.insert(entries.end(), explanation.report.not_checked.begin(),
                 explanation.report.not_checked.end());
  return entries;
}

Outline outline_of(const Explanation& explanation) {
  const ColumnRecord& column = explanation.column;
  Outline::List findings{"Findings"};
  for (const Finding& finding : explanation.report.findings) {
    findings.items.push_back(fmt::format("{} ({}, {}): {} {}", finding.rule->code,
                                         name_of(finding.severity), name_of(finding.basis),
                                         finding.message, remedy_of(finding)));
  }
  if (findings.items.empty()) findings.items.emplace_back("None names it.");
  Outline::List ignored{"Ignored"};
  std::ranges::transform(explanation.report.ignored, std::back_inserter(ignored.items),
                         describe_ignored);
  Outline::List not_checked{"Not checked"};
  std::ranges::transform(not_checked_of(explanation), std::back_inserter(not_checked.items),
                         describe_not_checked);
  return {fmt::format("{} ({}, {})", quote(column.name), column.role, column.type),
          describe_standing(explanation),
          {list_measurements(explanation), findings, ignored, not_checked}};
}

}  // namespace

std::string render_text(const Explanation& explanation) {
  return outline_as_text(outline_of(explanation));
}
std::string render_markdown(const Explanation& explanation) {
  return outline_as_markdown(outline_of(explanation));
}

std::string render_json(const Explanation& explanation) {
  const Report& report = explanation.report;
  return dump(
      {{"schema_version", kSchemaVersion},
       {"kind", "explain"},
       {"column", column_record_json(explanation.column)},
       {"rows", report.data.rows},
       {"metric", audit_of(explanation).metric.key},
       {"known_because", or_null(explanation.known_because.value_or(""))},
       {"shares", array_of(explanation.shares,
                           [](const WindowShare& share) -> Json {
                             return {{"window", name_of(share.window)},
                                     {"leakage", share.leakage},
                                     {"of_leakage", share.of_leakage}};
                           })},
       {"suspect", explanation.suspect ? suspect_json(*explanation.suspect, report.data) : Json()},
       {"findings", array_of(report.findings, finding_json)},
       {"ignored", array_of(report.ignored, ignored_json)},
       {"not_checked", array_of(not_checked_of(explanation), not_checked_json)},
       {"provenance", provenance_json(report.provenance)}});
}

}  // namespace assay
