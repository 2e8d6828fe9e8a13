#include "assay/learn/learner.h"

#include <stdexcept>

#include <gmock/gmock.h>

#include "assay/contract/config.h"
#include "learn/samples.h"

namespace assay {
namespace {

std::vector<float> fit_with(const Estimator& estimator, std::span<const Column> columns,
                            const Labels& labels, size_t train_rows, size_t threads = 1) {
  const Labels train = labels.take(all_rows(train_rows));
  const PreparedColumns prepared =
      prepare_columns(estimator, columns, all_rows(labels.size()), train);
  return fit_estimator(
      estimator, {{&prepared}, &train, labels.size() - train_rows, 0, [=] { return threads; }});
}

// Of the last quarter of the rows.
double score_with(const Estimator& estimator, std::span<const Column> columns,
                  const Labels& labels) {
  const size_t train = labels.size() * 3 / 4;
  return score_of(fit_with(estimator, columns, labels, train),
                  labels.take(std::span<const Row>(all_rows(labels.size())).subspan(train)));
}

// Two classes, four classes and an amount, from numbers of 0 to 100.
std::vector<Labels> each_kind_of(std::span<const double> amounts) {
  const auto parts = [&](double width) {
    std::vector<uint8_t> classes;
    for (const double amount : amounts) classes.push_back(static_cast<uint8_t>(amount / width));
    return classes;
  };
  return {Labels::binary(parts(50)), Labels::multiclass(parts(25), 4), Labels::numeric(amounts)};
}

}  // namespace

class EachEstimator : public testing::TestWithParam<const char*> {
 protected:
  EachEstimator() { estimator.steps = 40; }

  Estimator estimator = choose_estimator(GetParam(), {}, 0);
  Random random{0, "each estimator"};
};

INSTANTIATE_TEST_SUITE_P(Learner, EachEstimator,
                         testing::Values("histgb", "rf", "extra_trees", "gbm", "logistic"));

TEST_P(EachEstimator, GivesTheSameBitsOnAnyThreadCountAndInstructionSet) {
  constexpr size_t kRows = 3000;
  std::vector<Column> columns = {random_numbers(random, kRows, 50)};
  for (const uint32_t distinct : {2, 40, 1000}) {
    columns.push_back(random_numbers(random, kRows, distinct, 0.1));
    columns.push_back(as_labels(random_numbers(random, kRows, distinct, 0.05)));
  }
  std::vector<double> amounts;
  for (const double value : columns[0].values()) amounts.push_back(value + random.below(50));
  estimator.steps = 5;
  Estimator tuned = estimator;
  tuned.columns = {Portion::Kind::kCount, 3};
  tuned.rows.value = 0.7;
  tuned.balances_classes = true;
  tuned.l2 = 3;
  const std::vector<std::string> targets = simd_targets();
  for (const Labels& labels : each_kind_of(amounts)) {
    for (const Estimator& model : {estimator, tuned}) {
      const std::vector<float> expected = fit_with(model, columns, labels, 2500);
      EXPECT_LT(std::ranges::min(expected), std::ranges::max(expected));
      EXPECT_EQ(fit_with(model, columns, labels, 2500, 3), expected);
      for (const std::string& target : targets) {
        force_simd_target(target);
        EXPECT_EQ(fit_with(model, columns, labels, 2500), expected) << target;
      }
      force_simd_target(targets.front());
    }
  }
}

TEST_P(EachEstimator, FindsALeakInNumbersInTextAndInWhatIsMissing) {
  const Column source = random_numbers(random, 2000, 100);
  const auto derived = [&](auto rule) {
    std::vector<double> values(source.size());
    std::ranges::transform(source.values(), values.begin(), rule);
    return Column("derived", ColumnType::kReal, std::move(values));
  };
  const Column noise = random_numbers(random, source.size(), 1000);
  const Column huge = derived([](double x) { return x == 99 ? INFINITY : x * 1e300; });
  const Column text = as_labels(derived([](double x) { return static_cast<int>(x / 5) * 7 % 20; }));
  const std::vector<Labels> kinds = each_kind_of(source.values());
  for (const Labels& labels : kinds) {
    for (const Column& leak : {huge, text}) {
      EXPECT_GT(score_with(estimator, std::vector{noise, leak}, labels), 0.97);
    }
  }
  const Column gaps = derived([&](double x) { return x < 50 ? std::nan("") : random.uniform(); });
  EXPECT_GT(score_with(estimator, std::vector{noise, gaps}, kinds.front()), 0.999);
}

TEST_P(EachEstimator, PredictsFiniteNumbersWithNothingToLearnFrom) {
  const Column varied = random_numbers(random, 100, 100);
  const std::vector<Column> columns = {varied, as_labels(varied),
                                       random_numbers(random, 100, 1, 1)};
  std::vector<Labels> all = each_kind_of(varied.values());
  for (const Labels& constant : each_kind_of(std::vector<double>(100, 30))) all.push_back(constant);
  for (const Labels& labels : all) {
    for (const size_t column_count : {0, 3}) {
      for (const size_t train_rows : {0, 1, 2, 90, 100}) {
        const auto predictions =
            fit_with(estimator, std::span(columns).first(column_count), labels, train_rows);
        EXPECT_EQ(predictions.size(), labels.outputs * (100 - train_rows));
        EXPECT_TRUE(std::ranges::all_of(predictions, [](float x) { return std::isfinite(x); }));
      }
    }
  }
}

TEST_P(EachEstimator, RefitsWithDonorsToTheEndOfItsProgressAndCanBeCancelled) {
  constexpr size_t kRows = 400;
  const Column fixed = random_numbers(random, kRows, 50);
  const Column leak = random_numbers(random, kRows, 100);
  const auto is_odd = [](Row row) { return row % 2 == 1; };
  const auto is_even = [](Row row) { return row % 2 == 0; };
  double fraction = 0;
  double limit = 1;
  Progress progress([&](std::string_view, double done) {
    fraction = done;
    if (done > limit) throw std::runtime_error("cancelled");
  });
  const Refitter refitter(
      {select_fold(kRows, is_odd, is_even), select_fold(kRows, is_even, is_odd)},
      each_kind_of(leak.values())[1], {&fixed, 1}, progress, estimator);
  std::vector<Row> donors = all_rows(kRows);
  random.shuffle(std::span(donors));
  const auto predictions =
      refitter.predict("", {{{leak}, donors}, {{leak.take(donors)}}, {{leak}}});
  EXPECT_EQ(predictions[0], predictions[1]);
  EXPECT_LT(score_of(predictions[0], refitter.test_labels()), 0.6);
  EXPECT_GT(score_of(predictions[2], refitter.test_labels()), 0.95);
  EXPECT_EQ(fraction, 1);
  limit = 0;
  EXPECT_THROW(refitter.predict("", {{{leak}}}), std::runtime_error);
}

TEST(Forest, DrawsTheSameRowsWhateverTheColumns) {
  Random random(0, "paired");
  const Column column = random_numbers(random, 500, 30);
  const Labels labels = each_kind_of(random_numbers(random, 500, 100).values()).front();
  Estimator forest = choose_estimator("rf", {}, 0);
  const std::vector<float> alone = fit_with(forest, {&column, 1}, labels, 400);
  EXPECT_EQ(fit_with(forest, std::vector{column, column}, labels, 400), alone);
  forest.seed = 1;
  EXPECT_NE(fit_with(forest, {&column, 1}, labels, 400), alone);
}

TEST(Linear, FindsALeakThatIsASmallDifferenceOfLargeColumns) {
  Random random(0, "difference");
  const Column before = random_numbers(random, 4000, 30'000);
  const Column paid = random_numbers(random, 4000, 100);
  std::vector<double> after(paid.size());
  std::ranges::transform(before.values(), paid.values(), after.begin(), std::minus());
  const std::vector<Column> columns = {before, {"after", ColumnType::kReal, after}};
  Estimator linear = choose_estimator("logistic", {}, 0);
  linear.l2 = 0;
  EXPECT_GT(score_with(linear, columns, each_kind_of(paid.values())[0]), 0.999);
  EXPECT_GT(score_with(linear, columns, each_kind_of(paid.values())[2]), 0.999);
}

TEST(Linear, LearnsEachOfManyCategories) {
  Random random(0, "many categories");
  const Column codes = random_numbers(random, 60'000, 5000);
  std::vector<uint8_t> labels;
  for (const double code : codes.values())
    labels.push_back(mix_bits(static_cast<uint64_t>(code)) % 2);
  EXPECT_GT(score_with(choose_estimator("logistic", {}, 0), std::vector{as_labels(codes)},
                       Labels::binary(labels)),
            0.999);
}

}  // namespace assay
