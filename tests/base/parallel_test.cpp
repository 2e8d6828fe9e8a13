#include "assay/base/parallel.h"

#include <atomic>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>

namespace assay {

TEST(Parallel, VisitsEachIndexOnceAlsoWhenNested) {
  std::vector<std::atomic<int>> visits(size_t{40} * 25);
  parallel_for(40, [&](size_t outer) {
    parallel_for(25, [&](size_t inner) { ++visits[outer * 25 + inner]; });
  });
  for (const auto& count : visits) EXPECT_EQ(count, 1);
  parallel_for(0, [](size_t) { ADD_FAILURE(); });
}

TEST(Parallel, RethrowsTheErrorOfTheLowestIndex) {
  const auto fail_from_seven = [](size_t index) {
    if (index >= 7) throw std::runtime_error(std::to_string(index));
  };
  for (int attempt = 0; attempt < 50; ++attempt) {
    EXPECT_THAT([&] { parallel_for(100, fail_from_seven); },
                testing::ThrowsMessage<std::runtime_error>(testing::StrEq("7")));
  }
}

TEST(Parallel, OneJobRunsInOrder) {
  std::vector<size_t> order;
  with_threads(1, [&] {
    EXPECT_EQ(thread_count(), 1);
    parallel_for(4, [&](size_t index) { order.push_back(index); });
  });
  EXPECT_THAT(order, testing::ElementsAre(0, 1, 2, 3));
}

}  // namespace assay
