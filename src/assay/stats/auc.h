#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace assay {

// Scores in ascending order, each with the position that it came from.
class Ranking {
 public:
  explicit Ranking(std::span<const float> scores);

  size_t size() const { return keys_.size(); }
  uint32_t position(size_t rank) const { return static_cast<uint32_t>(keys_[rank]); }
  bool ties_with_next(size_t rank) const {
    return rank + 1 < keys_.size() && keys_[rank] >> 32 == keys_[rank + 1] >> 32;
  }

 private:
  std::vector<uint64_t> keys_;
};

// The chance that a positive outscores a negative, ties counting half. NaN without both classes.
double roc_auc(std::span<const float> scores, std::span<const uint8_t> labels);

}  // namespace assay
