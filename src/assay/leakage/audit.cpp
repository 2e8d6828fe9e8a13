#include "assay/leakage/audit.h"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/leakage/column_strength.h"
#include "assay/leakage/findings.h"
#include "assay/leakage/fold_plan.h"
#include "assay/leakage/ladder.h"
#include "assay/leakage/measure.h"
#include "assay/leakage/overwrites.h"
#include "assay/leakage/suspects/price.h"
#include "assay/leakage/suspects/search.h"
#include "assay/leakage/verdict.h"
#include "assay/stats/bootstrap.h"

namespace assay {
namespace {

std::vector<NotChecked> limits_of(const Dataset& data, const FoldPlan& plan, Tier tier) {
  std::vector<NotChecked> limits;
  if (!data.forbidden.empty() && tier == Tier::kAudit) {
    limits.push_back({"Whether the leakage is beyond noise", "That takes --tier certify."});
  }
  if (const auto& joined = plan.target().joined_classes; !joined.empty()) {
    limits.push_back({fmt::format("Leaks of {}, one by one",
                                  count_of(joined.size(), "rare class", "rare classes")),
                      "Those under ten rows, or past the 100 largest, are taken as one."});
  }
  for (const size_t index : data.forbidden) {
    const Column& column = data.table.column(index);
    if (10 * column.levels().size() <= column.size() || column.levels().size() < 100) continue;
    limits.push_back({fmt::format("Leakage through the words in {}", quote(column.name())),
                      "Its values hardly repeat, so only their order and gaps were learned."});
  }
  if (!data.periods) {
    limits.push_back({"Training on the future", "No time column was named (--time-column)."});
  } else if (const size_t rows = plan.rows_without_time(); rows > 0) {
    limits.push_back({fmt::format("{} with no time", count_of(rows, "row")),
                      "They have no place in the forward folds, only in those across time."});
  }
  if (!data.entities) {
    limits.push_back({"Entities on both sides of a fold", "No entity was named (--entity)."});
  } else if (data.entities->count < kFewestBootstrapUnits) {
    limits.push_back({"Variation between entities",
                      "There are too few, so the interval resamples periods or rows."});
  }
  return limits;
}

// Puts the plan in the report, or the reason why there is none.
bool adopt_plan(const FoldPlan& plan, Audit& audit, Report& report) {
  audit.metric = plan.target().metric();
  if (plan.shortfall().empty()) {
    audit.scheme = plan.scheme();
    audit.folds.assign(plan.listed_folds().begin(), plan.listed_folds().end());
    return true;
  }
  const Finding finding = too_little_data_finding(plan.shortfall());
  audit.verdict = Verdict::kInconclusive;
  audit.headline = finding.message;
  report.complete = false;
  report.add({&finding, 1}, {{{"The false score", "There is too little data to measure it."}}});
  return false;
}

}  // namespace

void audit_leakage(const Dataset& data, const AuditSettings& settings, Progress& progress,
                   Report& report) {
  Audit& audit = report.audit.emplace();
  audit.estimator = settings.estimator.text;
  if (settings.tier == Tier::kScan) {
    audit.headline = "No model was fitted, so the false score is not known.";
    report.add({}, {{{"The false score", "The scan tier fits no model; use --tier audit."}}});
    overrule_verdict(audit, report.findings);
    return;
  }
  const FoldPlan plan(data, settings.split_policy, settings.seed);
  const bool measurable = adopt_plan(plan, audit, report);
  if (!measurable && !(data.periods && plan.can_mix_periods())) {
    overrule_verdict(audit, report.findings);
    return;
  }
  const Sample sample(data, plan.labels(), settings.seed);
  Measured measured;
  if (measurable) {
    audit.tier = settings.tier;
    measured = measure_audit(data, plan, settings, progress, audit);
    report.add(measured.findings, {});
    price_overwrites(data, plan, measured.deployable, settings, progress, report.findings);
    score_columns_alone(data, plan, sample, report.columns);
    report.add(unused_leak_findings(audit, report.columns), {});
  }
  std::vector<Accusation> accused =
      find_suspects(data, plan, sample, settings.seed, progress, report);
  price_suspects(data, plan, accused, measured.deployable, settings, progress, audit);
  add_prices_to_findings(audit.suspects, report);
  std::vector<Finding> others = report.findings;
  if (measurable) {
    const std::vector<Finding> own = reach_verdict(audit, settings.thresholds);
    std::ranges::copy_if(own, std::back_inserter(others), leaves_a_leak_open);
    report.add(own, limits_of(data, plan, settings.tier));
  }
  overrule_verdict(audit, others);
}

void plan_audit(const Dataset& data, const AuditSettings& settings, Report& report) {
  settings.estimator.require_target(data.target.kind == TargetKind::kNumeric);
  Audit& audit = report.audit.emplace();
  audit.estimator = settings.estimator.text;
  if (!adopt_plan(FoldPlan(data, settings.split_policy, settings.seed), audit, report)) return;
  audit.headline = fmt::format("Dry run: the roles fit the table, and the audit would use {}.",
                               count_of(audit.folds.size(), "fold"));
  report.add({}, {{{"Leakage of any kind", "A dry run checks only the roles and the folds."}}});
}

}  // namespace assay
