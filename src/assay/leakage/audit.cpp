#include "assay/leakage/audit.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/leakage/attribution.h"
#include "assay/leakage/findings.h"
#include "assay/leakage/fold_plan.h"
#include "assay/leakage/gap.h"
#include "assay/leakage/ladder.h"
#include "assay/leakage/permutation_null.h"
#include "assay/leakage/verdict.h"
#include "assay/stats/auc.h"
#include "assay/stats/bootstrap.h"

namespace assay {
namespace {

// Fits the models of one audit. Each window's binned folds are let go before the next is made.
class Measurer {
 public:
  Measurer(const Dataset& data, const FoldPlan& plan, const AuditSettings& settings,
           Progress& progress)
      : data_(&data), plan_(&plan), settings_(&settings), progress_(&progress) {}

  // Returns the findings that are not about the forbidden columns.
  std::vector<Finding> measure(Audit& audit) const {
    std::vector<Finding> findings = measure_pooled(audit);
    for (const Window window : {Window::kLatest, Window::kInsideLatest}) {
      if (window == Window::kLatest || needs_closer_look(audit)) measure_late(window, audit);
    }
    measure_believed_scores(audit);
    return findings;
  }

 private:
  std::vector<Finding> measure_pooled(Audit& audit) const {
    const Experiment experiment(*data_, plan_->folds(Window::kPooled), plan_->labels(),
                                "Measuring the leakage", *progress_);
    score_listed_folds(experiment, audit);
    Measurement& pooled =
        audit.measurements.emplace_back(measure_window(Window::kPooled, experiment));
    examine(experiment, pooled);
    if (plan_->scheme() != FoldScheme::kForwardEntitiesApart) return {};

    const Refitter plain(plan_->plain_forward_folds(), plan_->labels(), {}, *progress_);
    const auto margins = plain.predict("Measuring memory of entities", {{honest_columns(*data_)}});
    return {memorised_entities_finding(
        *data_, measure_gap(*data_, plain, margins.front(), experiment.without_forbidden,
                            settings_->seed))};
  }

  bool needs_closer_look(const Audit& audit) const {
    return !data_->forbidden.empty() && audit.measurements.front().damage == Damage::kLow &&
           !audit.measurements.back().judged;
  }

  void measure_late(Window window, Audit& audit) const {
    std::vector<Fold> folds = plan_->folds(window);
    if (folds.empty()) return;
    const Experiment experiment(*data_, std::move(folds), plan_->labels(),
                                "Measuring the latest periods", *progress_);
    if (window == Window::kLatest) score_listed_folds(experiment, audit);
    Measurement late = measure_window(window, experiment);
    if (shows_only_there(late, audit.measurements.front())) examine(experiment, late);
    audit.measurements.push_back(std::move(late));
  }

  Measurement measure_window(Window window, const Experiment& experiment) const {
    const Gap gap = measure_gap(*data_, experiment.refitter, experiment.with_forbidden,
                                experiment.without_forbidden, settings_->seed);
    return {window, plan_->span_of(window), gap, damage_of(gap, settings_->thresholds)};
  }

  void examine(const Experiment& experiment, Measurement& measurement) const {
    measurement.judged = true;
    measurement.attribution = attribute_leakage(experiment, measurement.gap, settings_->seed);
    if (settings_->tier != Tier::kCertify) return;
    for (size_t run = 0; run < settings_->null_seeds; ++run) {
      measurement.nulls.push_back(
          run_null(experiment, settings_->seed + run, settings_->full_null));
    }
  }

  void score_listed_folds(const Experiment& experiment, Audit& audit) const {
    struct FoldMargins {
      std::vector<uint8_t> labels;
      std::vector<float> with_forbidden;
      std::vector<float> without_forbidden;
    };
    std::vector<FoldMargins> folds(audit.folds.size());
    const std::span<const Row> rows = experiment.refitter.test_rows();
    for (size_t i = 0; i < rows.size(); ++i) {
      FoldMargins& fold = folds[plan_->listed_fold_of(rows[i]).value_or(0)];
      fold.labels.push_back(plan_->labels()[rows[i]]);
      fold.with_forbidden.push_back(experiment.with_forbidden[i]);
      fold.without_forbidden.push_back(experiment.without_forbidden[i]);
    }
    for (size_t i = 0; i < folds.size(); ++i) {
      const double with_forbidden = roc_auc(folds[i].with_forbidden, folds[i].labels);
      if (std::isnan(with_forbidden)) continue;
      audit.folds[i].scores =
          compare_scores(with_forbidden, roc_auc(folds[i].without_forbidden, folds[i].labels));
    }
  }

  std::optional<double> score_all_columns(std::vector<Fold> folds, std::string stage) const {
    if (folds.empty()) return std::nullopt;
    Variant all;
    for (const size_t column : data_->features) all.columns.push_back(data_->table.column(column));
    const Refitter refitter(std::move(folds), plan_->labels(), {}, *progress_);
    const auto margins = refitter.predict(std::move(stage), {all});
    return round_score(roc_auc(margins.front(), refitter.test_labels()));
  }

  // The scores that a user's own evaluation is likely to have given.
  void measure_believed_scores(Audit& audit) const {
    const double measured = audit.measurements.front().gap.with_forbidden;
    audit.shuffled_score =
        plan_->scheme() == FoldScheme::kStratified
            ? measured
            : score_all_columns(plan_->shuffled_folds(), "Scoring shuffled rows");
    if (!data_->entities) {
      audit.naive_score = audit.shuffled_score;
    } else if (plan_->scheme() == FoldScheme::kGrouped) {
      audit.naive_score = measured;
    } else {
      audit.naive_score = score_all_columns(plan_->grouped_folds(), "Scoring unseen entities");
    }
  }

  const Dataset* data_;
  const FoldPlan* plan_;
  const AuditSettings* settings_;
  Progress* progress_;
};

std::vector<NotChecked> limits_of(const Dataset& data, const FoldPlan& plan, Tier tier) {
  std::vector<NotChecked> limits;
  if (data.forbidden.empty()) {
    limits.push_back(
        {"Leakage through any column", "No column in the table is declared forbidden (--forbid)."});
  } else {
    limits.push_back({"Leakage through other columns", "Only the forbidden ones were measured."});
    if (tier == Tier::kAudit) {
      limits.push_back({"Whether the leakage is beyond noise", "That takes --tier certify."});
    }
  }
  if (!data.periods) {
    limits.push_back({"Training on the future", "No time column was named (--time-column)."});
  } else if (const size_t rows = plan.rows_without_time(); rows > 0) {
    limits.push_back({fmt::format("{} with no time", count_of(rows, "row")),
                      "They have no place in the forward folds."});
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
  const std::vector<Finding> earlier = report.findings;
  Audit& audit = report.audit.emplace();
  if (settings.tier == Tier::kScan) {
    audit.headline = "No model was fitted, so the false score is not known.";
    report.add({}, {{{"The false score", "The scan tier fits no model; use --tier audit."}}});
  } else if (const FoldPlan plan(data, settings.split_policy, settings.seed);
             adopt_plan(plan, audit, report)) {
    audit.tier = settings.tier;
    const std::vector<Finding> others = Measurer(data, plan, settings, progress).measure(audit);
    report.add(reach_verdict(audit, settings.thresholds), limits_of(data, plan, settings.tier));
    report.add(others, {});
  }
  overrule_verdict(audit, earlier);
}

void plan_audit(const Dataset& data, const AuditSettings& settings, Report& report) {
  Audit& audit = report.audit.emplace();
  if (!adopt_plan(FoldPlan(data, settings.split_policy, settings.seed), audit, report)) return;
  audit.headline = fmt::format("Dry run: the roles fit the table, and the audit would use {}.",
                               count_of(audit.folds.size(), "fold"));
  report.add({}, {{{"Leakage of any kind", "A dry run checks only the roles and the folds."}}});
}

}  // namespace assay
