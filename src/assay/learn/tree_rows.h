#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assay/base/random.h"
#include "assay/stats/labels.h"

namespace assay {

// Which training rows each boosted tree learns from, and which are held out to tell when to stop.
class TreeRows {
 public:
  // Both are shares. Rows are held out of each class alike.
  TreeRows(const Labels& train, double held_out, double subsample, uint64_t seed);

  bool takes_all() const { return held_out_.empty() && subsample_ == 1; }
  std::span<const uint32_t> held_out() const { return held_out_; }

  // Ascending, and valid until the next call.
  std::span<const uint32_t> of_tree(size_t tree);

 private:
  double subsample_;
  uint64_t seed_;
  std::vector<uint32_t> held_out_;
  std::vector<uint32_t> kept_;
  std::vector<uint32_t> drawn_;
};

}  // namespace assay
