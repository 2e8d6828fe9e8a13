#pragma once

#include <cstdint>

#include "assay/scan/split/twins.h"

namespace assay {

struct NearTwins {
  TwinCount count;
  // Held-out rows whose twin is one of few rows like it, and not one of a crowd.
  size_t isolated = 0;
  // Those with a row that is a few times too far to be a twin. Where rows are close by nature there
  // are more of these than twins.
  size_t with_neighbour = 0;
  // A bound on the near twins that a row would have if the columns were independent.
  double expected_per_row = 0;
};

// Two rows are near twins if they differ, but only by a little in each number or in a cell in ten.
// A sample of each part is looked up among all the learned rows, by hashing bands of columns.
NearTwins find_near_twins(const Table& table, const SplitFacts& facts, const PartPair& pair,
                          uint64_t seed);

}  // namespace assay
