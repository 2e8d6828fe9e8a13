#pragma once

#include <algorithm>
#include <cstddef>

#include "assay/base/parallel.h"

namespace assay {

// Splits one step of a fit over threads, by ranges of rows. Sums are integers, so the result does
// not depend on how many there are.
class Shards {
 public:
  // `cycles` is about what the whole step costs on one thread.
  Shards(size_t threads, size_t cycles)
      : count_(std::clamp<size_t>(cycles / kCyclesWorthAThread, 1, threads)) {}

  size_t count() const { return count_; }

  // Calls body(shard, begin, end) on ranges that cover 0 to `size`.
  template <class Body>
  void run(size_t size, const Body& body) const {
    if (count_ == 1) return body(0, 0, size);
    parallel_shards(count_, [&](size_t shard) {
      body(shard, size * shard / count_, size * (shard + 1) / count_);
    });
  }

 private:
  static constexpr size_t kCyclesWorthAThread = 5'000;
  size_t count_;
};

}  // namespace assay
