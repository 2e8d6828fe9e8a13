#include "assay/base/text.h"

#include <vector>

#include <gtest/gtest.h>

#include "assay/base/sha256.h"

namespace assay {

TEST(Text, NearestNameForgivesSlipsButNotOtherNames) {
  const std::vector<std::string> names = {"customer_id", "churned", "x1", "age"};
  EXPECT_EQ(nearest_name("Customer ID", names), "customer_id");
  EXPECT_EQ(nearest_name("chruned", names), "churned");
  EXPECT_EQ(nearest_name("custmer_idd", names), "customer_id");
  EXPECT_EQ(nearest_name("x1\u00A0", names), "x1");
  EXPECT_EQ(nearest_name("x2", names), std::nullopt);
  EXPECT_EQ(nearest_name("refund", names), std::nullopt);
}

TEST(Text, QuoteCutsBetweenCharacters) {
  const std::string start(79, 'a');
  EXPECT_EQ(quote(start + "éé"), "'" + start + "...'");
}

TEST(Text, ListsAndCounts) {
  const std::vector<std::string> names = {"a", "b", "c"};
  EXPECT_EQ(quote_all(names), "'a', 'b' and 'c'");
  EXPECT_EQ(quote_all(names, 2), "'a', 'b' and 1 more");
  EXPECT_EQ(count_of(1, "row"), "1 row");
  EXPECT_EQ(count_of(123'456'789, "entity", "entities"), "123,456,789 entities");
}

TEST(Sha256, GivesTheStandardsDigest) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace assay
