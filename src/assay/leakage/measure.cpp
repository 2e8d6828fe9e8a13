#include "assay/leakage/measure.h"

#include "assay/leakage/attribution.h"
#include "assay/leakage/findings.h"
#include "assay/leakage/gap.h"
#include "assay/leakage/ladder.h"
#include "assay/leakage/permutation_null.h"

namespace assay {
namespace {

// Each window's binned folds are let go before the next is made.
class Measurer {
 public:
  Measurer(const Dataset& data, const FoldPlan& plan, const AuditSettings& settings,
           Progress& progress)
      : data_(&data), plan_(&plan), settings_(&settings), progress_(&progress) {}

  Measured measure(Audit& audit) {
    measure_pooled(audit);
    if (plan_->is_forward()) measure_other_windows(audit);
    measure_believed_scores(audit);
    if (plan_->scheme() == FoldScheme::kForwardEntitiesApart) {
      audit.entity_leakage =
          fall_from(plan_->plain_forward_folds(), "Measuring memory of entities");
    }
    if (data_->horizon) {
      audit.overlap_leakage = fall_from(plan_->unpurged_folds(), "Measuring the labels' overlap");
    }
    return {fold_findings(*data_, audit), std::move(deployable_)};
  }

 private:
  void measure_pooled(Audit& audit) {
    Experiment experiment(*data_, *plan_, Window::kPooled, settings_->estimator, *progress_);
    score_listed_folds(experiment, audit);
    Measurement& pooled =
        audit.measurements.emplace_back(measure_window(Window::kPooled, experiment));
    examine(experiment, pooled, audit.tier);
    with_forbidden_ = std::move(experiment.with_forbidden);
    deployable_ = std::move(experiment.without_forbidden);
  }

  // From laxer folds that test the same rows, down to the deployable score.
  Gap fall_from(std::vector<Fold> folds, std::string stage) const {
    const Refitter lax(std::move(folds), plan_->labels(), {}, *progress_, settings_->estimator);
    const auto margins =
        lax.predict(std::move(stage), {{model_columns(*data_, honest_features(*data_))}});
    return measure_gap(*data_, lax, margins.front(), deployable_, settings_->seed);
  }

  void measure_other_windows(Audit& audit) const {
    const bool may_hide_a_leak =
        !data_->forbidden.empty() && audit.measurements.front().damage == Damage::kLow;
    for (const Window window : {Window::kLatest, Window::kInsideLatest, Window::kAcrossTime}) {
      if (window != Window::kLatest && !may_hide_a_leak) break;
      const Experiment experiment(*data_, *plan_, window, settings_->estimator, *progress_);
      if (!experiment.refitter.test_labels().can_be_scored()) continue;
      if (window == Window::kLatest) score_listed_folds(experiment, audit);
      audit.measurements.push_back(measure_window(window, experiment));
    }
    if (const auto index = find_hidden_leak(audit.measurements)) {
      Measurement& hidden = audit.measurements[*index];
      examine(Experiment(*data_, *plan_, hidden.window, settings_->estimator, *progress_), hidden,
              audit.tier);
    }
  }

  Measurement measure_window(Window window, const Experiment& experiment) const {
    Gap gap = measure_gap(*data_, experiment.refitter, experiment.with_forbidden,
                          experiment.without_forbidden, settings_->seed);
    if (is_a_close_call(gap, settings_->thresholds)) {
      widen_interval(gap, spread_of_refits(experiment, settings_->seed));
    }
    return {window, plan_->span_of(window), gap, damage_of(gap, settings_->thresholds)};
  }

  void examine(const Experiment& experiment, Measurement& measurement, Tier tier) const {
    measurement.judged = true;
    measurement.attribution = attribute_leakage(experiment, measurement.gap, settings_->seed);
    if (tier != Tier::kCertify) return;
    for (size_t run = 0; run < settings_->null_seeds; ++run) {
      measurement.nulls.push_back(
          run_null(experiment, settings_->seed + run, settings_->full_null));
    }
  }

  void score_listed_folds(const Experiment& experiment, Audit& audit) const {
    const Labels& tested = experiment.refitter.test_labels();
    const std::span<const Row> rows = experiment.refitter.test_rows();
    std::vector<std::vector<uint32_t>> places(audit.folds.size());
    for (uint32_t i = 0; i < rows.size(); ++i) {
      places[plan_->listed_fold_of(rows[i]).value_or(0)].push_back(i);
    }
    for (size_t fold = 0; fold < places.size(); ++fold) {
      const Labels labels = tested.take(places[fold]);
      if (!labels.can_be_scored()) continue;
      const auto score = [&](std::span<const float> margins) {
        return score_of(take_predictions(margins, labels.outputs, places[fold]), labels);
      };
      audit.folds[fold].scores =
          compare_scores(score(experiment.with_forbidden), score(experiment.without_forbidden));
    }
  }

  // The scores that a user's own evaluation is likely to have given.
  void measure_believed_scores(Audit& audit) const {
    const auto score_all_columns = [&](std::vector<Fold> folds, std::string stage) {
      std::optional<double> score;
      if (folds.empty()) return score;
      Variant all;
      for (const size_t column : data_->features)
        all.columns.push_back(data_->table.column(column));
      const Refitter refitter(std::move(folds), plan_->labels(), {}, *progress_,
                              settings_->estimator);
      const std::vector<float> margins = refitter.predict(std::move(stage), {all}).front();
      if (!plan_->is_forward()) {
        audit.entity_leakage =
            measure_gap(*data_, refitter, margins, with_forbidden_, settings_->seed);
      }
      score = round_score(score_of(margins, refitter.test_labels()));
      return score;
    };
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
  // The pooled predictions.
  std::vector<float> with_forbidden_;
  std::vector<float> deployable_;
};

}  // namespace

Measured measure_audit(const Dataset& data, const FoldPlan& plan, const AuditSettings& settings,
                       Progress& progress, Audit& audit) {
  return Measurer(data, plan, settings, progress).measure(audit);
}

}  // namespace assay
