#include "assay/leakage/suspects/lookup.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "assay/base/random.h"
#include "assay/stats/auc.h"

namespace assay {

RC_GTEST_PROP(Lookup, IsNoWorseThanTheBinsInOrderAndItsQuickTestDropsNoHighAuc, (uint64_t seed)) {
  Random random(seed, "lookup");
  const uint32_t shift = random.below(30);
  Lookup lookup;
  std::vector<float> bins;
  std::vector<uint8_t> labels;
  for (size_t row = 0; row < 400; ++row) {
    labels.push_back(row % 3 == 0 ? 1 : 0);
    const auto bin = static_cast<uint8_t>(1 + random.below(30) + shift * labels.back());
    bins.push_back(bin);
    ++lookup.counts.at(Lookup::cell(bin, static_cast<uint8_t>(random.below(3)), labels.back()));
  }
  RC_ASSERT(lookup.auc(true) >= roc_auc(bins, labels) - 1e-12);
  if (lookup.auc(true) >= 0.87) RC_ASSERT(lookup.may_reach_high_auc());
}

TEST(Lookup, DoesNotLearnFromTheRowsThatItScores) {
  // Each bin is pure within a half, and the other way round in the other half.
  Lookup lookup;
  for (uint8_t bin = 0; bin < 40; ++bin) {
    lookup.counts.at(Lookup::cell(bin, 0, bin % 2)) = 9;
    lookup.counts.at(Lookup::cell(bin, 1, 1 - bin % 2)) = 9;
  }
  EXPECT_EQ(lookup.auc(false), 0.5);
}

}  // namespace assay
