#include "assay/scan/split/twins.h"

#include "assay/base/sort.h"
#include "assay/scan/facts/target_probe.h"
#include "assay/scan/wording.h"
#include "assay/stats/chance.h"

namespace assay {

double collision_rate(std::vector<uint64_t> keys) {
  sort_values(keys);
  size_t pairs = 1;
  for (size_t i = 1, run = 0; i < keys.size(); ++i) {
    run = keys[i] == keys[i - 1] ? run + 1 : 0;
    pairs += run;
  }
  return share_of(pairs, keys.size() * (keys.size() - 1) / 2 + 1);
}

TwinCount::TwinCount(const Distinct& labels)
    : labels_(&labels), label_sizes_(coded(labels).level_sizes()) {}

void TwinCount::compare_labels(Row first, Row second) {
  const int32_t label = labels_->codes[first];
  if (label < 0 || labels_->codes[second] < 0) return;
  labels_that_differ_ += label == labels_->codes[second] ? 0 : 1;
  expected_to_differ_ +=
      1 - share_of(label_sizes_[label], labels_->codes.size() - label_sizes_.back());
}

double TwinCount::share() const { return share_of(held_out_with_twin, held_out); }
double TwinCount::share_among_learned() const { return share_of(learned_with_twin, learned); }

bool TwinCount::exceeds_learned_part() const {
  constexpr double kSurpriseOfCopies = 12;
  // Three more than were seen, since a rate of zero would make any twin impossible.
  const double usual = share_of(learned_with_twin + 3, learned + 3);
  return share() >= 1.5 * usual &&
         binomial_surprise(held_out_with_twin, held_out, usual) >= kSurpriseOfCopies;
}

bool TwinCount::labels_were_copied() const {
  const bool labels_can_tell = expected_to_differ_ >= 5;
  return static_cast<double>(labels_that_differ_) <= 0.05 * expected_to_differ_ &&
         (labels_can_tell || share_among_learned() < 0.5);
}

Evidence TwinCount::evidence() const {
  return {{"rows", held_out_with_twin},
          {"rows_examined", held_out},
          {"share", round_evidence(share())},
          {"share_within_learned_part", round_evidence(share_among_learned())}};
}

}  // namespace assay
