#include "assay/stats/row_groups.h"

#include <vector>

#include <gmock/gmock.h>

namespace assay {
namespace {

TEST(RowGroups, KeepTheOrderWithinAKeyAndAPlaceForUnusedKeys) {
  const std::vector<int32_t> key_of = {2, 0, -1, 2, 0};
  const RowGroups groups = group_rows(std::vector<uint32_t>{4, 0, 3, 1}, key_of, 4);
  EXPECT_THAT(groups.rows, testing::ElementsAre(4, 1, 0, 3));
  EXPECT_THAT(groups.starts, testing::ElementsAre(0, 2, 2, 4, 4));
}

TEST(RowGroups, AreOfEveryRowUnlessSomeAreNamed) {
  EXPECT_THAT(group_rows(std::vector{1, 0, 1}, 2).rows, testing::ElementsAre(1, 0, 2));
  EXPECT_EQ(group_rows(std::vector<int32_t>(), 0).count(), 0);
}

}  // namespace
}  // namespace assay
