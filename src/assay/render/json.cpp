#include "assay/render/json.h"

#include "assay/base/sha256.h"
#include "assay/render/json_parts.h"

namespace assay {
namespace {

Json data_json(const DataSummary& data) {
  return {{"rows", data.rows},
          {"rows_without_target", data.rows_without_target},
          {"features", data.features},
          {"target", data.target},
          {"target_kind", data.target_kind},
          {"positive", or_null(data.positive)},
          {"positives", data.positives},
          {"entity", or_null(data.entity)},
          {"entities", data.entities},
          {"time", or_null(data.time)},
          {"periods", data.periods},
          {"from_period", or_null(data.from_period)},
          {"horizon", or_null(data.horizon)},
          {"split", or_null(data.split)},
          {"parts", array_of(data.parts,
                             [](const PartSummary& part) -> Json {
                               return {{"name", part.name}, {"rows", part.rows}};
                             })},
          {"forbidden", data.forbidden},
          {"known_before_prediction", array_of(data.known,
                                               [](const auto& known) -> Json {
                                                 return {{"column", known.first},
                                                         {"reason", known.second}};
                                               })},
          {"notes", data.notes}};
}

Json code_counts_json(const CodeSummary& code) {
  return {{"files", code.files}, {"lines", code.lines}, {"files_that_fit", code.files_that_fit}};
}

Json evaluation_json(const Evaluation& evaluation) {
  return {
      {"location", location_json(evaluation.location)},
      {"fitted_at", evaluation.fitted_at.line == 0 ? Json() : location_json(evaluation.fitted_at)},
      {"scored", evaluation.scored},
      {"rows", name_of(evaluation.rows)}};
}

Json column_json(const ColumnProfile& column) {
  return {{"name", column.name},
          {"type", column.type},
          {"role", or_null(column.role)},
          {"missing", column.missing},
          {"distinct", column.distinct},
          {"min", or_null(column.least)},
          {"max", or_null(column.greatest)},
          {"samples", column.samples},
          {"personal_data", column.personal_data},
          {"identifier", column.identifier}};
}

Json rule_json(const Rule* rule) {
  return {{"code", rule->code},
          {"category", name_of(rule->category)},
          {"severity", name_of(rule->severity)},
          {"finds", rule->finds},
          {"why", rule->why},
          {"remedy", rule->remedy}};
}

Json scores_json(const ScorePair* scores) {
  return {{"with_forbidden_score", scores ? Json(scores->with_forbidden) : Json()},
          {"deployable_score", scores ? Json(scores->deployable) : Json()},
          {"fixable_leakage", scores ? Json(scores->leakage) : Json()}};
}

Json gap_json(const Gap* gap) {
  Json json = scores_json(gap);
  json["interval"] = gap ? Json{gap->low, gap->high} : Json();
  json["headroom_share"] = gap ? or_null(gap->headroom_share) : Json();
  return json;
}

Json null_json(const Measurement* measurement) {
  if (!measurement || measurement->nulls.empty()) {
    return {{"confirmed", nullptr}, {"channels", Json::array()}};
  }
  const NullTest& test = measurement->nulls.front();
  return {{"confirmed", test.confirmed},
          {"channels", array_of(test.channels, [](const NullChannel& channel) -> Json {
             return {{"name", channel.name},           {"draws", channel.draws.size()},
                     {"p_value", channel.p_value},     {"nsl", channel.nsl},
                     {"confirmed", channel.confirmed}, {"stopped_early", channel.stopped_early},
                     {"leakages", channel.draws}};
           })}};
}

Json shares_json(const Attribution& attribution) {
  return array_of(attribution.shares, [](const ColumnShare& share) -> Json {
    return {{"column", share.column}, {"leakage", share.leakage}};
  });
}

Json window_json(const Measurement& measurement) {
  Json json = {{"name", name_of(measurement.window)},
               {"periods", or_null(measurement.span)},
               {"rows", measurement.gap.rows}};
  json.update(gap_json(&measurement.gap));
  json["damage"] = name_of(measurement.damage);
  json["judged"] = measurement.judged;
  json["attribution"] = shares_json(measurement.attribution);
  json["sampled_orders"] = measurement.attribution.sampled_orders;
  return json;
}

Json fold_json(const FoldResult& fold) {
  Json json = {{"first_period", or_null(fold.first_period)},
               {"last_period", or_null(fold.last_period)},
               {"train_rows", fold.train_rows},
               {"purged_rows", fold.purged_rows},
               {"test_rows", fold.test_rows},
               {"test_positives", fold.test_positives},
               {"pooled", fold.pooled}};
  json.update(scores_json(fold.scores ? &*fold.scores : nullptr));
  return json;
}

Json audit_json(const Audit& audit, const DataSummary& data) {
  const bool measured = !audit.measurements.empty();
  const Measurement* decisive = measured ? &audit.measurements[audit.decisive] : nullptr;
  Json summary = {{"verdict", name_of(audit.verdict)},
                  {"evidence_level", evidence_level(audit.tier)},
                  {"headline", audit.headline},
                  {"metric", audit.metric.key},
                  {"estimator", audit.estimator},
                  {"fold_scheme", audit.scheme ? Json(name_of(*audit.scheme)) : Json()},
                  {"shuffled_score", or_null(audit.shuffled_score)},
                  {"naive_score", or_null(audit.naive_score)}};
  summary.update(gap_json(measured ? &audit.measurements.front().gap : nullptr));
  const bool has_cause =
      decisive != nullptr && decisive->shows_a_leak() && audit.verdict != Verdict::kTrusted;
  summary["top_feature"] = has_cause ? Json(decisive->attribution.shares.front().column) : Json();
  summary["decisive_window"] = decisive ? Json(name_of(decisive->window)) : Json();
  std::optional<Gap> suspected = audit.suspected_leakage;
  if (measured && !suspected)
    suspected = Gap{{.deployable = audit.measurements.front().gap.deployable}};
  summary["suspected_leakage"] = part_of(suspected, &Gap::leakage);
  summary["suspected_interval"] = interval_of(suspected);
  summary["score_without_suspects"] = part_of(suspected, &Gap::deployable);
  summary["entity_leakage"] = part_of(audit.entity_leakage, &Gap::leakage);
  summary["overlap_leakage"] = part_of(audit.overlap_leakage, &Gap::leakage);

  Json json = {{"summary", summary},
               {"null", null_json(decisive)},
               {"attribution",
                shares_json(measured ? audit.measurements.front().attribution : Attribution())},
               {"suspects", array_of(audit.suspects,
                                     [&](const Suspect& one) { return suspect_json(one, data); })},
               {"windows", array_of(audit.measurements, window_json)},
               {"folds", array_of(audit.folds, fold_json)}};
  if (!audit.verdicts_by_seed.empty()) {
    json["stability"] = {
        {"verdicts", array_of(audit.verdicts_by_seed, [](Verdict v) { return name_of(v); })}};
  }
  return json;
}

}  // namespace

std::string render_json(const Report& report) {
  Json json = {{"schema_version", kSchemaVersion},
               {"kind", report.kind},
               {"outcome", name_of(report.outcome())},
               {"risk_score", report.risk_score()},
               {"complete", report.complete}};
  if (report.audit) json.update(audit_json(*report.audit, report.data));
  if (report.gate) {
    json["gate"] = {{"limit", report.gate->limit},
                    {"inflation", report.gate->inflation},
                    {"triggered", report.gate->triggered()}};
  }
  json["findings"] = array_of(report.findings, finding_json);
  json["not_checked"] = array_of(report.not_checked, not_checked_json);
  json["ignored"] = array_of(report.ignored, ignored_json);
  if (report.audit) json["columns"] = array_of(report.columns, column_record_json);
  if (report.code) {
    json["code"] = code_counts_json(*report.code);
    json["code"]["evaluations"] = array_of(report.code->evaluations, evaluation_json);
  } else {
    json["data"] = data_json(report.data);
  }
  json["provenance"] = provenance_json(report.provenance);
  return dump(json);
}

std::string render_manifest(const Report& report) {
  Json json = {{"schema_version", kSchemaVersion},
               {"kind", "manifest"},
               {"of", report.kind},
               {"report_sha256", sha256(render_json(report))}};
  json.update(provenance_json(report.provenance));
  if (report.audit) {
    json["evidence_level"] = evidence_level(report.audit->tier);
    json["estimator"] = report.audit->estimator;
  }
  if (report.code) {
    json["code"] = code_counts_json(*report.code);
  } else {
    json["data"] = data_json(report.data);
  }
  return dump(json);
}

std::string render_json(const Profile& profile) {
  return dump({{"schema_version", kSchemaVersion},
               {"kind", "profile"},
               {"rows", profile.rows},
               {"column_count", profile.column_count},
               {"columns", array_of(profile.columns, column_json)},
               {"notes", profile.notes},
               {"provenance", provenance_json(profile.provenance)}});
}

std::string render_json(std::span<const Rule* const> rules) {
  return dump({{"schema_version", kSchemaVersion},
               {"kind", "rules"},
               {"rules", array_of(rules, rule_json)}});
}

std::string render_json(const Error& error) {
  return dump(
      {{"schema_version", kSchemaVersion},
       {"kind", "error"},
       {"error", {{"code", error.code()}, {"message", error.what()}, {"hint", error.hint()}}}});
}

}  // namespace assay
