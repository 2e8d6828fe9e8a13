#include "assay/leakage/suspects/lookup.h"

#include <algorithm>
#include <functional>

namespace assay {
namespace {

struct RankedBin {
  double rank = 0;
  double negatives = 0;
  double positives = 0;
};

// Of bins in ascending order of rank.
double auc_of_bins(std::span<const RankedBin> bins) {
  double wins = 0;
  RankedBin seen;
  RankedBin before_tie;
  for (size_t i = 0; i < bins.size(); ++i) {
    seen.negatives += bins[i].negatives;
    seen.positives += bins[i].positives;
    if (i + 1 < bins.size() && bins[i + 1].rank == bins[i].rank) continue;
    wins += (seen.positives - before_tie.positives) * (seen.negatives + before_tie.negatives) / 2;
    before_tie = seen;
  }
  const double pairs = seen.negatives * seen.positives;
  return pairs > 0 ? wins / pairs : 0.5;
}

}  // namespace

Lookup::Lookup(std::span<const uint8_t> bins, const Sample& sample, const Labels& contrast) {
  for (size_t place = 0; place < bins.size(); ++place) {
    ++counts.at(cell(bins[place], sample.parts()[place], contrast.classes[place]));
  }
}

Lookup& Lookup::operator+=(const Lookup& other) {
  std::ranges::transform(counts, other.counts, counts.begin(), std::plus());
  return *this;
}

Lookup Lookup::operator-(const Lookup& other) const {
  Lookup rest;
  std::ranges::transform(counts, other.counts, rest.counts.begin(), std::minus());
  return rest;
}

size_t Lookup::rows_of(uint8_t label) const {
  size_t rows = 0;
  for (size_t i = label; i < kCells; i += 2) rows += counts.at(i);
  return rows;
}

// An AUC is at most 1 - overlap^2 / 2, where the overlap is that of the two labels' histograms.
bool Lookup::may_reach_high_auc() const {
  constexpr double kMostOverlap = 0.55;
  const uint64_t negatives = rows_of(0);
  const uint64_t positives = rows_of(1);
  uint64_t overlap = 0;
  for (size_t i = 0; i < kCells; i += 4) {
    overlap += std::min((counts[i] + counts[i + 2]) * positives,
                        (counts[i + 1] + counts[i + 3]) * negatives);
  }
  return static_cast<double>(overlap) <= kMostOverlap * static_cast<double>(negatives * positives);
}

double Lookup::auc(bool ordered) const {
  const auto positives = static_cast<double>(rows_of(1));
  const double rate = positives / std::max(positives + static_cast<double>(rows_of(0)), 1.0);
  std::array<RankedBin, 2 * View::kBins> crossed{};
  std::array<RankedBin, View::kBins> in_order{};
  size_t used = 0;
  for (uint8_t bin = 0; bin < View::kBins; ++bin) {
    in_order.at(bin).rank = bin;
    for (uint8_t half = 0; half < 2; ++half) {
      const auto rows = [&](uint8_t part, uint8_t label) -> double {
        return counts.at(cell(bin, part, label));
      };
      if (rows(half, 0) + rows(half, 1) == 0) continue;
      const uint8_t other = 1 - half;
      crossed.at(used++) = {(rows(other, 1) + rate) / (rows(other, 0) + rows(other, 1) + 1),
                            rows(half, 0), rows(half, 1)};
      in_order.at(bin).negatives += rows(half, 0);
      in_order.at(bin).positives += rows(half, 1);
    }
  }
  const std::span ranked = std::span(crossed).first(used);
  std::ranges::sort(ranked, {}, &RankedBin::rank);
  double best = auc_of_bins(ranked);
  // Empty cells may belong at either end.
  for (size_t end = 0; ordered && end < 2; ++end) {
    const double auc = auc_of_bins(in_order);
    best = std::max({best, auc, 1 - auc});
    std::ranges::rotate(in_order, in_order.begin() + 1);
  }
  return std::max(best, 0.5);
}

}  // namespace assay
