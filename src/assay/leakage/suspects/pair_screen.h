#pragma once

// Tries every pair of columns on a few hundred rows, half from each side of a contrast.

#include <cstdint>
#include <span>
#include <vector>

#include "assay/leakage/suspects/view.h"

namespace assay {

enum class Joint { kDifference, kSum, kRatio, kProduct, kEquality, kExclusiveOr };

struct Pairing {
  const View* first;
  const View* second;
  Joint joint;
  int score;  // Only to rank those of one joint.
};

// Past this many columns, only the first are paired.
constexpr size_t kMostPairedColumns = 2'500;

// The best few of each joint.
std::vector<Pairing> screen_pairs(std::span<const View* const> views, const Sample& sample,
                                  const Labels& contrast, uint64_t seed);

// The pair's joint value in each of `rows`, and its name in a sentence as the column's name.
Column join_pair(const Pairing& pairing, const Sample& sample, std::span<const Row> rows);

}  // namespace assay
