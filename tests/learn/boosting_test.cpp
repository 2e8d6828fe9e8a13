#include "assay/learn/boosting.h"

#include <gmock/gmock.h>

#include "assay/learn/logistic_loss_simd.h"
#include "assay/stats/auc.h"
#include "learn/samples.h"

namespace assay {
namespace {

// The AUC on the last quarter of the rows, of a model of one column.
double test_auc(const Column& column, std::span<const uint8_t> labels) {
  const size_t train = labels.size() * 3 / 4;
  return roc_auc(fit_columns({&column, 1}, labels.first(train)), labels.subspan(train));
}

template <class Rule>
std::vector<uint8_t> labels_by(const Column& column, Rule rule) {
  std::vector<uint8_t> labels(column.size());
  std::ranges::transform(column.values(), labels.begin(), rule);
  return labels;
}

}  // namespace

TEST(LogisticLoss, GradientsAreThoseOfTheStandardLibrary) {
  std::vector<float> margins(128);
  std::vector<int8_t> signs(margins.size());
  for (size_t i = 0; i < margins.size(); ++i) {
    margins[i] = 0.37F * (static_cast<float>(i) - 64);
    signs[i] = static_cast<int8_t>(static_cast<int>(i % 3) - 1);
  }
  std::vector<float> gradients(margins.size());
  compute_gradients(margins, signs, gradients);
  for (size_t i = 0; i < margins.size(); ++i) {
    const double expected = -signs[i] / (1 + std::exp(signs[i] * double{margins[i]}));
    EXPECT_NEAR(gradients[i], expected, 1e-5 * std::abs(expected));
  }
}

TEST(Boosting, ConvergesToTheLogOddsOfEachGroup) {
  // Of 400 rows each, 100 and 320 are positive.
  std::vector<double> values(802);
  std::fill(values.begin() + 400, values.end() - 1, 1);
  std::vector<uint8_t> labels(800);
  std::fill(labels.begin() + 300, labels.begin() + 720, 1);
  const Column column("group", ColumnType::kInteger, values);
  EXPECT_THAT(fit_columns({&column, 1}, labels),
              testing::Pointwise(testing::FloatNear(1e-3F), {std::log(4.0F), -std::log(3.0F)}));
}

TEST(Boosting, GivesTheSameBitsOnAnyThreadCountAndInstructionSet) {
  constexpr size_t kRows = 50'000;
  Random random(0, "same bits");
  std::vector<Column> columns;
  for (const uint32_t distinct : {2, 3, 5, 40, 1000, 100'000}) {
    columns.push_back(random_numbers(random, kRows, distinct, distinct % 2 == 0 ? 0.1 : 0));
    columns.push_back(as_labels(random_numbers(random, kRows, distinct, 0.05)));
  }
  std::vector<uint8_t> labels(kRows - 1001);
  for (size_t row = 0; row < labels.size(); ++row) {
    const double pull = columns[4].values()[row] + 3 * (columns[7].codes()[row] % 3);
    labels[row] = random.uniform() * 20 < pull ? 1 : 0;
  }
  const BoostingSettings few_trees{.trees = 6};
  const std::vector<float> expected = fit_columns(columns, labels, few_trees);
  EXPECT_NE(std::ranges::min(expected), std::ranges::max(expected));
  for (const size_t threads : {2, 7}) {
    EXPECT_EQ(fit_columns(columns, labels, few_trees, threads), expected) << threads;
  }
  const std::vector<std::string> targets = simd_targets();
  for (const std::string& target : targets) {
    force_simd_target(target);
    EXPECT_EQ(simd_targets().front(), target);
    EXPECT_EQ(fit_columns(columns, labels, few_trees), expected) << target;
  }
  force_simd_target(targets.front());
}

TEST(Boosting, LearnsWhichSideMissingValuesBelongTo) {
  Random random(0, "missing");
  const Column column = random_numbers(random, 2000, 100, 0.3);
  EXPECT_EQ(test_auc(column, labels_by(column, [](double x) { return std::isnan(x); })), 1);
  const auto with_the_high = labels_by(column, [](double x) { return std::isnan(x) || x > 70; });
  const auto with_the_low = labels_by(column, [](double x) { return std::isnan(x) || x < 30; });
  for (const std::vector<uint8_t>& labels : {with_the_high, with_the_low}) {
    const auto one_split = fit_columns({&column, 1}, std::span(labels).first(1500),
                                       {.trees = 1, .shape = {.leaves = 2}});
    EXPECT_EQ(roc_auc(one_split, std::span(labels).subspan(1500)), 1);
  }
}

TEST(Boosting, FindsATargetThatIsSpreadOverManyCategories) {
  for (const uint32_t categories : {3, 200, 1000}) {
    Random random(0, "categories");
    const Column codes = random_numbers(random, 40'000, categories);
    const auto labels = labels_by(codes, [](double x) { return static_cast<int>(x) % 3 == 1; });
    EXPECT_GT(test_auc(as_labels(codes), labels), 0.999) << categories;
  }
}

TEST(Boosting, LearnsFromOnePositiveInAThousand) {
  Random random(0, "rare");
  const Column column = random_numbers(random, 100'000, 100);
  const auto labels =
      labels_by(column, [&](double x) { return x >= 90 && random.below(100) == 0; });
  EXPECT_GT(test_auc(column, labels), 0.93);
}

TEST(Boosting, PredictsAConstantWithNothingToLearnFrom) {
  const Column constant("constant", ColumnType::kReal, std::vector<double>(5, 1));
  EXPECT_THAT(fit_columns({&constant, 1}, std::vector<uint8_t>{1, 0, 0}),
              testing::Each(testing::FloatEq(std::log(0.5F))));
  EXPECT_THAT(fit_columns({&constant, 1}, {}), testing::Each(0));
  Random random(0, "one class");
  const Column varied = random_numbers(random, 300, 50);
  const std::vector<float> margins = fit_columns({&varied, 1}, std::vector<uint8_t>(200));
  EXPECT_THAT(margins, testing::Each(testing::AllOf(margins.front(), testing::Lt(0))));
}

}  // namespace assay
