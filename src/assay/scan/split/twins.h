#pragma once

// What the search for equal rows and the search for nearly equal rows share.

#include <span>

#include "assay/base/random.h"
#include "assay/scan/split/split_facts.h"

namespace assay {

inline uint64_t extend_hash(uint64_t hash, uint64_t key) {
  return mix_bits(hash + key + 0x9e3779b97f4a7c15);
}

// The chance that two rows have the same key, from a sample of keys. It errs high.
double collision_rate(std::vector<uint64_t> keys);

// Held-out rows that have a twin among the learned rows, and two yardsticks for chance.
class TwinCount {
 public:
  explicit TwinCount(const Distinct& labels);

  size_t held_out = 0;
  size_t held_out_with_twin = 0;
  size_t learned = 0;
  size_t learned_with_twin = 0;  // Among the other learned rows.

  void compare_labels(Row first, Row second);

  double share() const;
  double share_among_learned() const;
  // Twins come more often across the split than inside the learned part, where they would be as
  // common if the table's values simply repeated.
  bool exceeds_learned_part() const;
  // Copies made before the split are as common inside it. They differ from rows that are alike by
  // nature in that they share their label too.
  bool labels_were_copied() const;

  Evidence evidence() const;

 private:
  const Distinct* labels_;
  std::vector<size_t> label_sizes_;
  size_t labels_that_differ_ = 0;
  double expected_to_differ_ = 0;
};

}  // namespace assay
