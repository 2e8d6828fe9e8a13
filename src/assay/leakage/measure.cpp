#include "assay/leakage/measure.h"

#include <cmath>

#include "assay/leakage/attribution.h"
#include "assay/leakage/findings.h"
#include "assay/leakage/gap.h"
#include "assay/leakage/ladder.h"
#include "assay/leakage/permutation_null.h"
#include "assay/stats/auc.h"

namespace assay {
namespace {

// Each window's binned folds are let go before the next is made.
class Measurer {
 public:
  Measurer(const Dataset& data, const FoldPlan& plan, const AuditSettings& settings,
           Progress& progress)
      : data_(&data), plan_(&plan), settings_(&settings), progress_(&progress) {}

  std::vector<Finding> measure(Audit& audit) const {
    std::vector<Finding> findings = measure_pooled(audit);
    if (plan_->is_forward()) measure_other_windows(audit);
    measure_believed_scores(audit);
    return findings;
  }

 private:
  std::vector<Finding> measure_pooled(Audit& audit) const {
    const Experiment experiment(*data_, *plan_, Window::kPooled, *progress_);
    score_listed_folds(experiment, audit);
    Measurement& pooled =
        audit.measurements.emplace_back(measure_window(Window::kPooled, experiment));
    examine(experiment, pooled, audit.tier);
    if (plan_->scheme() != FoldScheme::kForwardEntitiesApart) return {};

    const Refitter plain(plan_->plain_forward_folds(), plan_->labels(), {}, *progress_);
    const auto margins = plain.predict("Measuring memory of entities", {{honest_columns(*data_)}});
    return {memorised_entities_finding(
        *data_, measure_gap(*data_, plain, margins.front(), experiment.without_forbidden,
                            settings_->seed))};
  }

  void measure_other_windows(Audit& audit) const {
    const bool may_hide_a_leak =
        !data_->forbidden.empty() && audit.measurements.front().damage == Damage::kLow;
    for (const Window window : {Window::kLatest, Window::kInsideLatest, Window::kAcrossTime}) {
      if (window != Window::kLatest && !may_hide_a_leak) break;
      const Experiment experiment(*data_, *plan_, window, *progress_);
      if (experiment.refitter.test_rows().empty()) continue;
      if (window == Window::kLatest) score_listed_folds(experiment, audit);
      audit.measurements.push_back(measure_window(window, experiment));
    }
    if (const auto index = find_hidden_leak(audit.measurements)) {
      Measurement& hidden = audit.measurements[*index];
      examine(Experiment(*data_, *plan_, hidden.window, *progress_), hidden, audit.tier);
    }
  }

  Measurement measure_window(Window window, const Experiment& experiment) const {
    const Gap gap = measure_gap(*data_, experiment.refitter, experiment.with_forbidden,
                                experiment.without_forbidden, settings_->seed);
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

}  // namespace

std::vector<Finding> measure_audit(const Dataset& data, const FoldPlan& plan,
                                   const AuditSettings& settings, Progress& progress,
                                   Audit& audit) {
  return Measurer(data, plan, settings, progress).measure(audit);
}

}  // namespace assay
