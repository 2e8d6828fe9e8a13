#pragma once

#include <cstdint>
#include <span>

#include "assay/learn/sums.h"

namespace assay {

// Upper bounds in units of 2^-20, so that they add up exactly.
struct LossTotals {
  static constexpr float kUnits = 1 << 20;
  int64_t gradient = 0;  // Of magnitudes.
  int64_t hessian = 0;
  float largest_hessian = 0;
};

// Of a row of each class; at most 1. They enter the totals and the Sums, not `gradients`.
struct SignWeights {
  float negative = 1;
  float positive = 1;
};

// `signs` is 1 for a positive row, -1 for a negative one and 0 for padding. Spans hold whole words
// of rows.
LossTotals compute_gradients(std::span<const float> margins, std::span<const int8_t> signs,
                             std::span<float> gradients, SignWeights weights = {});

void quantise_gradients(std::span<const float> gradients, const SumScale& scale,
                        std::span<Sums> sums, SignWeights weights = {});

// Turns the margins of several classes, `rows` of each, into probabilities. It may work in place.
void write_softmax(std::span<const float> margins, size_t rows, std::span<float> shares);

}  // namespace assay
