#include "assay/learn/linear_design.h"

#include <algorithm>
#include <numeric>

#include "assay/learn/linear_simd.h"

namespace assay {

LinearDesign::LinearDesign(std::span<const LinearTerm* const> terms, RowLayout layout)
    : terms_(terms), ones_(layout.test_begin(), 1), variances_{1} {
  for (const LinearTerm* term : terms) {
    if (term->shares.empty()) variances_.push_back(1);
    for (const double share : term->shares) variances_.push_back(share * (1 - share));
  }
}

void LinearDesign::multiply(std::span<const double> weights, size_t first_row,
                            std::span<float> margins) const {
  std::vector<float> centred;
  std::ranges::fill(margins, static_cast<float>(weights[0]));
  size_t place = 1;
  for (const LinearTerm* term : terms_) {
    const std::span own = weights.subspan(place, term->weight_count());
    place += own.size();
    if (term->shares.empty()) {
      add_multiple(margins.data(), static_cast<float>(own[0]), term->values.data() + first_row,
                   margins);
      continue;
    }
    const double mean = std::inner_product(own.begin(), own.end(), term->shares.begin(), 0.0);
    centred.resize(own.size());
    std::ranges::transform(own, centred.begin(),
                           [mean](double weight) { return static_cast<float>(weight - mean); });
    const uint32_t* __restrict codes = term->codes.data() + first_row;
    const float* __restrict table = centred.data();
    float* __restrict sums = margins.data();
    for (size_t i = 0; i < margins.size(); ++i) sums[i] += table[codes[i]];
  }
}

void LinearDesign::correlate(std::span<const float> errors, std::span<double> products) const {
  // Neighbouring rows add to different tallies, or each would wait for the one before.
  constexpr size_t kTallies = 4;
  std::vector<double> tallies;
  const double total = products[0] = dot_product(errors, ones_.data());
  size_t place = 1;
  for (const LinearTerm* term : terms_) {
    if (term->shares.empty()) {
      products[place++] = dot_product(errors, term->values.data());
      continue;
    }
    tallies.assign(kTallies * term->shares.size(), 0);
    for (size_t begin = 0; begin < errors.size(); begin += kTallies) {
      for (size_t i = 0; i < kTallies; ++i) {
        tallies[kTallies * term->codes[begin + i] + i] += errors[begin + i];
      }
    }
    for (size_t code = 0; code < term->shares.size(); ++code) {
      const double* own = &tallies[kTallies * code];
      products[place++] = std::accumulate(own, own + kTallies, -term->shares[code] * total);
    }
  }
}

}  // namespace assay
