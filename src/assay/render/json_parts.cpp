#include "assay/render/json_parts.h"

#include "assay/finding/config_lines.h"

namespace assay {

Json provenance_json(const Provenance& provenance) {
  Json json = {{"data_sha256", provenance.data_sha256},
               {"config_sha256", provenance.config_sha256},
               {"seed", provenance.seed},
               {"version", provenance.version}};
  if (!provenance.test_sha256.empty()) json["test_sha256"] = provenance.test_sha256;
  if (!provenance.earlier_sha256.empty()) json["earlier_sha256"] = provenance.earlier_sha256;
  return json;
}

Json ignored_json(const Ignored& entry) {
  return {{"code", entry.rule->code},
          {"column", or_null(entry.column)},
          {"reason", entry.reason},
          {"findings", array_of(entry.findings, finding_json)}};
}

Json part_of(const std::optional<Gap>& gap, double ScorePair::* part) {
  return gap ? Json((*gap).*part) : Json();
}

Json interval_of(const std::optional<Gap>& gap) { return gap ? Json{gap->low, gap->high} : Json(); }

Json suspect_json(const Suspect& suspect, const DataSummary& data) {
  return {{"columns", suspect.columns},
          {"code", suspect.rule->code},
          {"basis", name_of(suspect.basis)},
          {"evidence", suspect.evidence},
          {"score_with", part_of(suspect.cost, &Gap::with_forbidden)},
          {"score_without", part_of(suspect.cost, &Gap::deployable)},
          {"cost", part_of(suspect.cost, &Gap::leakage)},
          {"interval", interval_of(suspect.cost)},
          {"window", suspect.cost ? Json(name_of(suspect.window)) : Json()},
          {"beside_other_suspects", suspect.beside_the_others},
          {"to_accept", line_to_accept(suspect.columns, data)},
          {"to_dismiss", line_to_dismiss({&suspect, 1}, data)}};
}

Json finding_json(const Finding& finding) {
  Json evidence = Json::object();
  for (const auto& [name, value] : finding.evidence) {
    evidence[name] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  Json json = {{"code", finding.rule->code},
               {"category", name_of(finding.rule->category)},
               {"severity", name_of(finding.severity)},
               {"basis", name_of(finding.basis)},
               {"columns", finding.columns},
               {"message", finding.message},
               {"evidence", evidence},
               {"remediation", remedy_of(finding)}};
  if (!finding.location) return json;
  json["location"] = location_json(*finding.location);
  json["related"] = array_of(finding.related, [](const RelatedLocation& related) {
    Json entry = {{"role", related.role}};
    entry.update(location_json(related.location));
    return entry;
  });
  return json;
}

Json location_json(const Location& location) {
  Json json = {{"file", location.file},
               {"cell", location.cell == 0 ? Json() : Json(location.cell)},
               {"line", location.line},
               {"text", location.text}};
  if (location.file_line > 0) json["file_line"] = location.file_line;
  return json;
}

Json column_record_json(const ColumnRecord& column) {
  return {{"name", column.name},
          {"role", column.role},
          {"type", column.type},
          {"missing", column.missing},
          {"positive_rate_where_missing", or_null(column.positive_rate_where_missing)},
          {"score_alone", or_null(column.score_alone)},
          {"score_alone_by_fold",
           array_of(column.score_alone_by_fold, [](const auto& score) { return or_null(score); })}};
}

Json not_checked_json(const NotChecked& entry) {
  return {{"what", entry.what}, {"reason", entry.reason}};
}

}  // namespace assay
