#include "assay/learn/binning.h"

#include <limits>
#include <map>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "learn/samples.h"

namespace assay {
namespace {

// The bins of the training rows, then of the test rows.
std::vector<int> bins_of(const Column& column, std::span<const uint8_t> labels) {
  const BinnedColumn binned =
      bin_column(column, all_rows(column.size()), Labels::binary({labels.begin(), labels.end()}))
          .front();
  std::vector<int> bins;
  for (size_t row = 0; row < column.size(); ++row) {
    const size_t padding = row < labels.size() ? 0 : round_up(labels.size(), 64) - labels.size();
    bins.push_back(binned.bins[row + padding]);
  }
  return bins;
}

std::vector<int> bins_of(std::vector<double> values, size_t train) {
  return bins_of(Column("x", ColumnType::kReal, std::move(values)), std::vector<uint8_t>(train));
}

}  // namespace

TEST(Binning, CutsMidwayBetweenTrainingValuesAndIgnoresTestValues) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  EXPECT_THAT(bins_of({10, 20, -kInfinity, kInfinity, /* test */ 14.9, 15.1, -1e300, NAN}, 4),
              testing::ElementsAre(2, 3, 1, 4, 2, 3, 2, 0));
}

RC_GTEST_PROP(Binning, KeepsOrderAndFillsBinsEvenly, (uint64_t seed)) {
  Random random(seed, "binning");
  const uint32_t distinct = *rc::gen::element(1U, 7U, 255U, 256U, 1U << 30);
  const Column column = random_numbers(random, 2550, distinct);
  const std::vector<int> bins = bins_of(column, std::vector<uint8_t>(column.size()));
  std::map<double, int> bin_of;
  std::map<int, int> sizes;
  for (size_t row = 0; row < bins.size(); ++row) {
    RC_ASSERT(bin_of.emplace(column.values()[row], bins[row]).first->second == bins[row]);
    ++sizes[bins[row]];
  }
  RC_ASSERT(std::ranges::is_sorted(bin_of, {}, [](const auto& entry) { return entry.second; }));
  if (bin_of.size() <= kMaxValueBins) RC_ASSERT(sizes.size() == bin_of.size());
  if (bin_of.size() == bins.size()) {
    for (const auto& [bin, size] : sizes) RC_ASSERT(size == 10);
  }
}

TEST(Binning, ACommonValueGetsABinOfItsOwn) {
  std::vector<double> values(5000, 999);
  std::iota(values.begin(), values.begin() + 500, 0);
  const std::vector<int> bins = bins_of(values, values.size());
  EXPECT_LT(bins[499], bins[500]);
}

TEST(Binning, ALargeFoldKeepsAValueThatOnlyARareClassTakes) {
  std::vector<double> values(1'500'000);
  std::vector<uint8_t> labels(values.size());
  values[777] = 1;
  labels[777] = 1;
  const std::vector<int> bins = bins_of(Column("copy", ColumnType::kInteger, values), labels);
  EXPECT_NE(bins[777], bins[0]);
}

TEST(Binning, RareAndUnseenCategoriesShareABin) {
  std::vector<std::string> cells(10, "common");
  cells.insert(cells.end(), {"rare", "scarce", /* test */ "unseen", "", "common"});
  const std::vector<int> bins = bins_of(text_column("c", cells), std::vector<uint8_t>(12));
  EXPECT_THAT(std::vector(bins.begin() + 9, bins.end()), testing::ElementsAre(1, 2, 2, 2, 0, 1));
}

}  // namespace assay
