#include "assay/learn/refitter.h"

#include <stdexcept>

#include <gmock/gmock.h>

#include "assay/base/parallel.h"
#include "learn/samples.h"

namespace assay {

class RefitterTest : public testing::Test {
 protected:
  static constexpr size_t kRows = 600;

  RefitterTest() : labels(kRows) {
    for (size_t row = 0; row < kRows; ++row) {
      labels[row] = fixed.values()[row] + extra.values()[row] > random.below(100) ? 1 : 0;
    }
  }

  Refitter refitter(Progress& progress) const {
    const auto is_odd = [](Row row) { return row % 2 == 1; };
    const auto is_even = [](Row row) { return row % 2 == 0; };
    return {{select_fold(kRows, is_odd, is_even), select_fold(kRows, is_even, is_odd)},
            Labels::binary(labels),
            {&fixed, 1},
            progress};
  }

  Random random{0, "refitter"};
  Column fixed = random_numbers(random, kRows, 50);
  Column extra = random_numbers(random, kRows, 50);
  std::vector<uint8_t> labels;
  Progress silent;
};

TEST_F(RefitterTest, NoRowsPredictionDependsOnItsOwnLabel) {
  const std::vector<float> before = refitter(silent).predict("", {{{extra}}}).front();
  for (size_t row = 0; row < kRows; row += 2) labels[row] ^= 1;
  const std::vector<float> after = refitter(silent).predict("", {{{extra}}}).front();
  for (size_t row = 0; row < kRows; ++row) EXPECT_EQ(before[row] == after[row], row % 2 == 0);
}

TEST_F(RefitterTest, DonorsActAsAShuffledCopyOfTheColumn) {
  std::vector<Row> donors = all_rows(kRows);
  random.shuffle(std::span(donors));
  const auto margins =
      refitter(silent).predict("", {{{extra}, donors}, {{extra.take(donors)}}, {{extra}}});
  EXPECT_EQ(margins[0], margins[1]);
  EXPECT_NE(margins[0], margins[2]);
}

TEST_F(RefitterTest, GainsGoToTheColumnsThatTellTheLabel) {
  const Column noise = random_numbers(random, kRows, 2);
  const Column constant = random_numbers(random, kRows, 1);
  std::vector<double> gains;
  refitter(silent).run(
      {.stage = "",
       .count = 1,
       .make = [&](size_t) { return Variant{{noise, constant, extra}}; },
       .take = [](size_t, const auto&) {},
       .take_gains = [&](size_t, std::vector<double> all) { gains = std::move(all); }});
  ASSERT_EQ(gains.size(), 3);
  EXPECT_GT(gains[2], 5 * gains[0]);
  EXPECT_EQ(gains[1], 0);
}

TEST_F(RefitterTest, SkipsWhatIsNoLongerWantedAndCountsItAsDone) {
  double fraction = 0;
  Progress progress([&](std::string_view, double done) { fraction = done; });
  std::vector<size_t> taken;
  with_threads(1, [&] {
    refitter(progress).run({.stage = "",
                            .count = 50,
                            .make = [](size_t) { return Variant(); },
                            .take = [&](size_t i, const auto&) { taken.push_back(i); },
                            .wanted = [&](size_t) { return taken.size() < 2; }});
  });
  EXPECT_THAT(taken, testing::ElementsAre(0, 1));
  EXPECT_EQ(fraction, 1);
}

TEST_F(RefitterTest, AListenerCancelsByThrowing) {
  Progress progress([](std::string_view, double done) {
    if (done > 0.01) throw std::runtime_error("cancelled");
  });
  EXPECT_THROW(refitter(progress).predict("", std::vector<Variant>(10)), std::runtime_error);
}

}  // namespace assay
