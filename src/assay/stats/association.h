#pragma once

// How well one column alone tells a target. The target has no missing cells.

#include <span>
#include <string_view>

#include "assay/stats/coded.h"

namespace assay {

struct Association {
  std::string_view metric{};  // Empty if nothing could be measured.
  double score = 0;           // In that metric.
  double strength = 0;        // The score on one scale: 0 for chance, 1 for perfect.
  double precision = 1;       // Of a class lookup: the share of its positive calls that are right.
  double surprise = 0;        // See chance.h.
  size_t rows = 0;
};

// Of an AUC this high between groups of these sizes.
double auc_surprise(double auc, size_t first, size_t second);

// The AUC of the filled cells, in whichever direction is better. Several classes are ordered by
// their mean rank and each is set against the next, weighted by the smaller of the two.
Association class_separation(Coded feature, Coded classes);

// Spearman's correlation over the filled cells, without its sign.
Association rank_correlation(Coded feature, Coded values);

// Pearson's, over the pairs without NaN. Zero if either side is constant.
double linear_correlation(std::span<const double> first, std::span<const double> second);

// The two lookups predict each row from the other rows of its category, so an id scores as chance
// does. Missing cells form one category, and so do the values that occur once.

// Balanced accuracy, calling a class wherever it is more common than overall. It is the mean over
// the classes, or the best class if the feature has two values and so can tell only one.
Association class_lookup(Coded feature, Coded classes);

// R squared of the target's ranks.
Association rank_lookup(Coded feature, Coded values);

}  // namespace assay
