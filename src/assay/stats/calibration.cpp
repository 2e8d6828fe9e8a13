#include "assay/stats/calibration.h"

#include "assay/stats/auc.h"

namespace assay {

// Pools adjacent violators (Ayer et al., 1955).
std::vector<double> calibrated_rates(std::span<const float> scores,
                                     std::span<const uint8_t> labels) {
  struct Pool {
    size_t rows = 0;
    size_t positives = 0;
  };
  const Ranking ranking(scores);
  std::vector<Pool> pools;
  Pool next;
  for (size_t rank = 0; rank < ranking.size(); ++rank) {
    next = {next.rows + 1, next.positives + labels[ranking.position(rank)]};
    if (ranking.ties_with_next(rank)) continue;
    while (!pools.empty() &&
           pools.back().positives * next.rows >= next.positives * pools.back().rows) {
      next = {next.rows + pools.back().rows, next.positives + pools.back().positives};
      pools.pop_back();
    }
    pools.push_back(next);
    next = {};
  }
  std::vector<double> rates(scores.size());
  size_t rank = 0;
  for (const Pool& pool : pools) {
    for (const size_t end = rank + pool.rows; rank < end; ++rank) {
      rates[ranking.position(rank)] =
          static_cast<double>(pool.positives) / static_cast<double>(pool.rows);
    }
  }
  return rates;
}

}  // namespace assay
