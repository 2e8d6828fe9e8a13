#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "assay/base/random.h"
#include "assay/scan/facts/checksums.h"
#include "assay/scan/facts/personal_data.h"

namespace assay {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(NameWords, BreakAtCaseDigitsAndPunctuation) {
  const auto words = [](std::string_view name) {
    const NameWords split(name);
    return std::vector(split.words().begin(), split.words().end());
  };
  EXPECT_THAT(words("customerID"), ElementsAre("customer", "id"));
  EXPECT_THAT(words("SSNNumber2"), ElementsAre("ssn", "number", "2"));
  EXPECT_THAT(words(" date-of__Birth "), ElementsAre("date", "of", "birth"));
  EXPECT_THAT(words(""), IsEmpty());
  EXPECT_TRUE(NameWords("Date Of Birth").has("dob,date of birth"));
  EXPECT_FALSE(NameWords("postcode").has("post"));
}

RC_GTEST_PROP(ColumnFacts, AgreeWithASet, (const std::vector<int8_t>& cells, bool spread)) {
  std::vector<double> values;
  std::set<double> distinct;
  for (const int8_t cell : cells) {
    values.push_back(cell % 5 == 0 ? NAN : cell * (spread ? 1e9 : 1));
    if (cell % 5 != 0) distinct.insert(values.back());
  }
  const Column column = number_column("x", values);
  const ColumnFacts facts = describe_column(column);
  RC_ASSERT(count_distinct(column, facts) == distinct.size());
  RC_ASSERT(facts.varies == (distinct.size() > 1));
  RC_ASSERT(distinct.empty() ||
            (facts.least == *distinct.begin() && facts.greatest == *distinct.rbegin()));
}

// Each scheme promises to catch every error in one digit.
TEST(Checksums, AcceptAValidNumberAndNoSlipOfIt) {
  const std::vector<std::pair<bool (*)(std::string_view), std::string>> valid = {
      {is_card_number, "4111 1111 1111 1111"},
      {is_card_number, "378282246310005"},
      {is_iban, "GB82 WEST 1234 5698 7654 32"},
      {is_aadhaar_number, "9999 4105 7058"}};
  for (const auto& [check, number] : valid) {
    EXPECT_TRUE(check(number)) << number;
    for (size_t place = 0; place < number.size(); ++place) {
      if (number[place] < '0' || number[place] > '9') continue;
      for (std::string slip = number; const char digit : std::string_view("0123456789")) {
        slip[place] = digit;
        EXPECT_EQ(check(slip), slip == number) << slip;
      }
    }
  }
}

std::vector<std::string> kinds_in(const std::vector<std::string>& cells, std::string name = "x") {
  const Column column = text_column(std::move(name), cells);
  return find_personal_data(column, describe_column(column)).kinds();
}

TEST(PersonalData, OneValueInsideTextIsEnough) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"write to <user1@example.com>.", "email"},
      {"caf\xC3\xA9: user1@example.com", "email"},
      {"call (212) 555-0142 today", "phone"},
      {"tel:+44 7700 900123", "phone"},
      {"paid with 4111-1111-1111-1111.", "card"},
      {"card 4111111111111111 failed", "card"},
      {"to GB82 WEST 1234 5698 7654 32, please", "iban"},
      {"SSN 123-45-6789", "ssn"},
      {"aadhaar 9999 4105 7058", "aadhaar"},
      {"holder AAAPA1234A", "pan"},
      {"from 203.0.113.7:443", "ip_address"},
      {"from 2001:db8::1f", "ip_address"}};
  for (const auto& [cell, kind] : cases) {
    EXPECT_THAT(kinds_in({"nothing", cell, "to see"}), ElementsAre(kind)) << cell;
  }
}

TEST(PersonalData, LookAlikesAreNot) {
  for (const char* cell :
       {"4111 1111 1111 1112", "000-12-3456", "1.2.3.4", "300.1.1.1", "120.0.0.0",
        "2024-01-31 10:00:00+01:00", "logo@2x.png", "A-123-45-6789", "0.4111111111111111",
        "GB83 WEST 1234 5698 7654 32", "2125550142", "3 @ 4.50"}) {
    EXPECT_THAT(kinds_in({cell, "other"}), IsEmpty()) << cell;
  }
}

TEST(PersonalData, PlainDigitsNeedAName) {
  const std::vector<std::string> cells = {"02125550142", "02125550143"};
  EXPECT_THAT(kinds_in(cells), IsEmpty());
  const Column named = text_column("mobile", cells);
  EXPECT_EQ(find_personal_data(named, describe_column(named)).by_value.at(0).rows, 2);
}

RC_GTEST_PROP(PersonalData, ChecksumsThatPassByChanceDoNotCount, (uint64_t seed)) {
  Random random(seed, "codes");
  std::vector<std::string> cells(1 + random.below(100));
  for (std::string& cell : cells) {
    cell = "4";
    for (uint32_t left = 11 + 4 * random.below(2); left > 0; --left)
      cell += std::to_string(random.below(10));
  }
  RC_ASSERT(kinds_in(cells).empty());
}

RC_GTEST_PROP(PersonalData, AnyBytesCanBeSearched,
              (const std::string& before, const std::string& after)) {
  RC_ASSERT(may_be_personal(before + " user1@example.com " + after));
}

}  // namespace
}  // namespace assay
