#include "assay/stats/auc.h"

#include <array>
#include <bit>

#include "assay/base/sort.h"

namespace assay {

Ranking::Ranking(std::span<const float> scores) : keys_(scores.size()) {
  for (size_t i = 0; i < scores.size(); ++i) {
    // Adding zero turns -0 into 0; the flips make the bits order as the numbers do.
    const auto bits = std::bit_cast<uint32_t>(scores[i] + 0.0F);
    const uint32_t ordered = bits >> 31 != 0 ? ~bits : bits | 0x80000000;
    keys_[i] = uint64_t{ordered} << 32 | i;
  }
  sort_values(keys_);
}

double roc_auc(std::span<const float> scores, std::span<const uint8_t> labels) {
  const Ranking ranking(scores);
  uint64_t twice_wins = 0;
  std::array<uint64_t, 2> seen{};
  std::array<uint64_t, 2> before_tie{};
  for (size_t rank = 0; rank < ranking.size(); ++rank) {
    ++seen[labels[ranking.position(rank)]];
    if (ranking.ties_with_next(rank)) continue;
    twice_wins += (seen[1] - before_tie[1]) * (seen[0] + before_tie[0]);
    before_tie = seen;
  }
  return static_cast<double>(twice_wins) / static_cast<double>(2 * seen[0] * seen[1]);
}

}  // namespace assay
