#include "assay/learn/forest.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <utility>

#include "assay/base/parallel.h"
#include "assay/learn/class_weights.h"

namespace assay {
namespace {

// Votes are integers, so that their sum does not depend on which thread grew which tree.
constexpr double kVoteUnits = 0x1p40;

// Grows some of a forest's trees, on one thread, and keeps their votes.
class Planter {
 public:
  Planter(std::span<const FeatureBlock* const> blocks, const Labels& train, size_t test_rows,
          const ForestSettings& settings)
      : train_(&train),
        settings_(&settings),
        layout_{train.size(), test_rows},
        class_weights_(class_weights(train, settings.balances_classes)),
        grower_(blocks, settings.shape, settings.cuts),
        draws_(train.size(), 1),
        rows_(train.size()),
        asked_(test_rows),
        class_scores_(class_weights_.size()),
        leaf_sums_(std::max(train.outputs, class_weights_.size())),
        votes_(test_rows * train.outputs) {}

  void grow(size_t index) {
    Random random(settings_->seed, "tree", index);
    if (settings_->bootstrap_draws > 0) draw_rows(random);
    std::iota(asked_.begin(), asked_.end(), layout_.test_begin());
    ListGrower::Tree tree{.asked = asked_,
                          .key = random.next(),
                          .take_leaf = [this](auto rows, auto asked) { vote(rows, asked); },
                          .stops_when_pure = true};
    list_drawn_rows(tree);
    if (train_->metric == Metric::kMacroAuc) {
      tree.regrade = [this](auto rows, Random& of_node) { score_classes(rows, of_node); };
    }
    grower_.grow(tree);
  }

  // Row by row, each with all its outputs.
  std::span<const int64_t> votes() const { return votes_; }

 private:
  void draw_rows(Random& random) {
    std::ranges::fill(draws_, 0);
    const auto rows = static_cast<uint32_t>(draws_.size());
    for (size_t i = 0; i < settings_->bootstrap_draws; ++i) ++draws_[random.below(rows)];
  }

  double weight_of(size_t row) const { return draws_[row] * class_weights_[train_->classes[row]]; }

  // A row's hessian is its weight and its gradient its weighted label, so the gain of a cut is the
  // fall in squared error, or of two classes that in Gini impurity.
  void list_drawn_rows(ListGrower::Tree& tree) {
    size_t count = 0;
    double weights = 0;
    for (Row row = 0; row < draws_.size(); ++row) {
      rows_[count] = {0, row, static_cast<float>(train_->value(row))};
      count += draws_[row] != 0 ? 1 : 0;
      weights += weight_of(row);
    }
    tree.rows = std::span(rows_).first(count);
    // A leaf of one row needs no counting, which leaves all the bits to the weights.
    const int count_bits = settings_->shape.least_leaf_rows > 1 ? count_bits_for(count) : 0;
    const double steps = kRoomOfASum / (1 << count_bits) - 2 * static_cast<double>(count);
    const double steps_per_weight = steps / weights;
    tree.scale = {.count_bits = count_bits};
    double sizes = 1e-20;
    for (ListedRow& listed : tree.rows) {
      const auto row_steps = static_cast<int32_t>(weight_of(listed.row) * steps_per_weight);
      const int32_t hessian = (std::max(row_steps, 1) << count_bits) + 1;
      listed.sums = make_sums(0, hessian);
      tree.scale.largest_hessian = std::max(tree.scale.largest_hessian, hessian);
      sizes += hessian * double{std::abs(listed.label)};
    }
    const double units = kRoomOfASum / sizes;
    for (ListedRow& listed : tree.rows) grade(listed, units * listed.label);
  }

  static void grade(ListedRow& listed, double label) {
    const int32_t hessian = hessian_of(listed.sums);
    listed.sums = make_sums(static_cast<int32_t>(label * hessian), hessian);
  }

  // With a random score for each class, a cut's expected fall in squared error is in proportion to
  // its fall in Gini impurity. So one sum a bin does for any number of classes.
  void score_classes(std::span<ListedRow> rows, Random& random) {
    for (double& score : class_scores_) score = 2 * random.uniform() - 1;
    for (ListedRow& listed : rows) grade(listed, class_scores_[static_cast<size_t>(listed.label)]);
  }

  void vote(std::span<const ListedRow> rows, std::span<const Row> asked) {
    const size_t outputs = train_->outputs;
    std::ranges::fill(leaf_sums_, 0);
    double weights = 0;
    for (const ListedRow& listed : rows) {
      const double weight = hessian_of(listed.sums);
      weights += weight;
      if (train_->metric == Metric::kMacroAuc) {
        leaf_sums_[static_cast<size_t>(listed.label)] += weight;
      } else {
        leaf_sums_[0] += weight * listed.label;
      }
    }
    for (size_t output = 0; output < outputs; ++output) {
      const auto value = static_cast<int64_t>(leaf_sums_[output] / weights * kVoteUnits);
      if (value == 0) continue;
      for (const Row row : asked) votes_[(row - layout_.test_begin()) * outputs + output] += value;
    }
  }

  const Labels* train_;
  const ForestSettings* settings_;
  RowLayout layout_;
  std::vector<double> class_weights_;
  ListGrower grower_;
  std::vector<uint32_t> draws_;
  std::vector<ListedRow> rows_;
  std::vector<Row> asked_;
  std::vector<double> class_scores_;
  std::vector<double> leaf_sums_;
  std::vector<int64_t> votes_;
};

// Hands out the trees of a forest to the threads that grow them.
class TreeQueue {
 public:
  TreeQueue(size_t trees, const BeforeStep& before_tree)
      : trees_(trees), before_tree_(&before_tree) {}

  bool is_empty() const { return next_ == trees_; }
  size_t threads() const { return threads_; }

  // Nothing once more threads are on offer than are at work, so that the others can join.
  std::optional<size_t> take(size_t at_work) {
    const std::scoped_lock lock(mutex_);
    if (is_empty() || threads_ > at_work) return std::nullopt;
    // If the call cancels the fit, the queue stays empty for the other threads too.
    const size_t tree = std::exchange(next_, trees_);
    threads_ = (*before_tree_)();
    next_ = tree + 1;
    return tree;
  }

 private:
  std::mutex mutex_;
  size_t trees_;
  const BeforeStep* before_tree_;
  size_t next_ = 0;
  size_t threads_ = 1;
};

}  // namespace

std::vector<float> fit_forest(std::span<const FeatureBlock* const> blocks, const Labels& train,
                              size_t test_rows, const ForestSettings& settings,
                              const BeforeStep& before_tree) {
  std::vector<float> predictions(test_rows * train.outputs);
  if (train.size() == 0) return predictions;
  std::vector<std::unique_ptr<Planter>> planters;
  TreeQueue queue(settings.trees, before_tree);
  while (!queue.is_empty()) {
    while (planters.size() < queue.threads()) {
      planters.push_back(std::make_unique<Planter>(blocks, train, test_rows, settings));
    }
    parallel_for(planters.size(), [&](size_t i) {
      while (const auto tree = queue.take(planters.size())) planters[i]->grow(*tree);
    });
  }
  for (size_t i = 0; i < predictions.size(); ++i) {
    int64_t votes = 0;
    for (const auto& planter : planters) votes += planter->votes()[i];
    predictions[i % train.outputs * test_rows + i / train.outputs] = static_cast<float>(
        static_cast<double>(votes) / kVoteUnits / static_cast<double>(settings.trees));
  }
  return predictions;
}

}  // namespace assay
