#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "assay/contract/dataset.h"
#include "assay/finding/audit.h"
#include "assay/learn/refitter.h"

namespace assay {

// To the decimals that reports show.
double round_score(double score);

ScorePair compare_scores(double with_forbidden, double deployable);

// The gap between two scorings of the refitter's test rows, with its interval.
Gap measure_gap(const Dataset& data, const Refitter& refitter, std::span<const float> higher,
                std::span<const float> lower, uint64_t seed);

std::vector<Column> honest_columns(const Dataset& data);
std::vector<Column> forbidden_columns(const Dataset& data);

// The model with and without the forbidden columns on one set of folds, kept ready for refits.
struct Experiment {
  Experiment(const Dataset& dataset, std::vector<Fold> folds, std::span<const uint8_t> labels,
             const std::string& stage, Progress& progress);

  double score(std::span<const float> margins) const;

  const Dataset* data;
  std::vector<Column> forbidden;
  Refitter refitter;
  std::vector<float> with_forbidden;
  std::vector<float> without_forbidden;
};

}  // namespace assay
