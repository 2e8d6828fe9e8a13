#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/render/html/audit/sections.h"
#include "assay/render/sentences.h"

namespace assay::html {
namespace {

template <class Items, class Describe>
Markup list_of_facts(const Items& items, Describe describe) {
  Markup list;
  for (const auto& item : items) list += wrap("li", prose(describe(item)));
  return list.empty() ? list : wrap("ul", list);
}

Markup column_in_role(const std::string& column, std::string_view detail) {
  return column.empty() ? Markup("None was named") : user_name(column) + ", " + prose(detail);
}

std::vector<std::pair<std::string, Markup>> facts_of(const DataSummary& data) {
  std::string rows = with_commas(data.rows);
  if (data.rows_without_target > 0) {
    rows +=
        fmt::format(", after dropping {} with no target", with_commas(data.rows_without_target));
  }
  std::string target = data.target_kind;
  if (!data.positive.empty()) {
    target +=
        fmt::format("; {} is positive ({})", quote(data.positive), count_of(data.positives, "row"));
  }
  return {
      {"Rows", rows},
      {"Features", with_commas(data.features)},
      {"Target", column_in_role(data.target, target)},
      {"Entity", column_in_role(data.entity, count_of(data.entities, "entity", "entities"))},
      {"Time", column_in_role(data.time, count_of(data.periods, "period"))},
      {"Label horizon", prose(data.horizon)},
      {"Split by", data.split.empty() ? Markup() : user_name(data.split)},
      {"Parts", list_of_facts(data.parts,
                              [](const PartSummary& part) {
                                return fmt::format("{}: {}", part.name, count_of(part.rows, "row"));
                              })},
      {"Forbidden",
       prose(data.forbidden.empty() ? "None was named"
                                    : quote_all(data.forbidden, data.forbidden.size()))},
      {"Declared known in time",
       list_of_facts(data.known,
                     [](const auto& known) { return quote(known.first) + ": " + known.second; })},
      {"Notes", list_of_facts(data.notes, [](const std::string& note) { return note; })}};
}

}  // namespace

Section data_section(const Report& report) {
  std::vector<std::pair<std::string, Markup>> provenance;
  for (const auto& [name, value] : provenance_entries(report)) {
    provenance.emplace_back(name, wrap("code", value));
  }
  if (report.code) return {"provenance", "Provenance", definitions(provenance)};
  return {"data", "Data and provenance",
          definitions(facts_of(report.data)) + wrap("h3", "To repeat this run") +
              definitions(provenance)};
}

}  // namespace assay::html
