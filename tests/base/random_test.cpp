#include "assay/base/random.h"

#include <array>
#include <map>
#include <set>

#include <gtest/gtest.h>

namespace assay {

TEST(Random, MixesAsSplitMix64) {
  // The generator's first output from a state of zero.
  EXPECT_EQ(mix_bits(0x9e3779b97f4a7c15), 0xe220a8397b1dcdaf);
}

TEST(Random, EachKeyHasItsOwnStream) {
  std::set<uint64_t> draws;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    for (uint64_t task = 0; task < 10; ++task) {
      for (const char* purpose : {"a", "b", "ab"}) {
        Random random(seed, purpose, task);
        for (int i = 0; i < 10; ++i) draws.insert(random.next());
      }
    }
  }
  EXPECT_EQ(draws.size(), 3000);
}

TEST(Random, ShufflesGiveEveryOrderEquallyOften) {
  std::map<std::array<int, 4>, int> counts;
  for (uint64_t task = 0; task < 24'000; ++task) {
    std::array order = {0, 1, 2, 3};
    Random(0, "test", task).shuffle(std::span<int>(order));
    ++counts[order];
  }
  EXPECT_EQ(counts.size(), 24);
  for (const auto& [order, count] : counts) EXPECT_NEAR(count, 1000, 130);
}

}  // namespace assay
