#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assay/contract/dataset.h"
#include "assay/finding/audit.h"
#include "assay/leakage/fold_plan.h"
#include "assay/learn/refitter.h"

namespace assay {

// To the decimals that reports show.
double round_score(double score);

ScorePair compare_scores(double with_forbidden, double deployable);

// The gap between two scorings of the refitter's test rows, with its interval.
Gap measure_gap(const Dataset& data, const Refitter& refitter, std::span<const float> higher,
                std::span<const float> lower, uint64_t seed);

// Adds an independent error with this standard deviation.
void widen_interval(Gap& gap, double deviation);

// The features that are not forbidden.
std::vector<size_t> honest_features(const Dataset& data);

// As a model gets it. A date is given as its distance from the prediction time. That is how it
// leaks, and trees cannot carry the dates themselves over to a later fold.
Column model_column(const Dataset& data, const Column& column);
std::vector<Column> model_columns(const Dataset& data, std::span<const size_t> features);

// The same, with the time for the window across time. A column that only tells the time would
// otherwise gain from any drift in the target.
std::vector<Column> window_columns(const Dataset& data, std::span<const size_t> features,
                                   Window window);

// The model with and without the forbidden columns on one set of folds, kept ready for refits.
struct Experiment {
  Experiment(const Dataset& dataset, const FoldPlan& plan, Window window,
             const Estimator& estimator, Progress& progress);

  double score(std::span<const float> margins) const;

  const Dataset* data;
  std::vector<Column> forbidden;
  Refitter refitter;
  std::vector<float> with_forbidden;
  std::vector<float> without_forbidden;
};

}  // namespace assay
