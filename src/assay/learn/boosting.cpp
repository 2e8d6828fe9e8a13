#include "assay/learn/boosting.h"

#include <algorithm>
#include <limits>

#include "assay/learn/boosted_tree.h"
#include "assay/learn/losses.h"
#include "assay/learn/tree_rows.h"
#include "assay/stats/logistic.h"

namespace assay {
namespace {

// Gives each row that takes part the same hessian, their mean, and returns the new scale.
SumScale weigh_rows_alike(std::span<const Sums> sums, const SumScale& scale, Sums* alike) {
  Sums total = 0;
  Sums counted = 0;
  for (size_t row = 0; row < sums.size(); ++row) {
    total += sums[row];
    counted += alike[row] = make_sums(gradient_of(sums[row]), hessian_of(sums[row]) != 0 ? 1 : 0);
  }
  const float mean =
      static_cast<float>(hessian_of(total)) / static_cast<float>(hessian_of(counted));
  return {.gradient = scale.gradient, .hessian = scale.hessian / mean, .largest_hessian = 1};
}

struct Patience {
  const BoostingSettings* settings;
  double best = std::numeric_limits<double>::infinity();
  size_t idle_trees = 0;

  bool ends_at(double loss) {
    if (loss >= best - settings->tolerance) return ++idle_trees >= settings->patience;
    best = loss;
    idle_trees = 0;
    return false;
  }
};

struct Booster {
  std::span<const FeatureBlock* const> blocks;
  const Labels* train;
  RowLayout layout;
  const BoostingSettings* settings;
  const BeforeStep* before_tree;
  std::span<double> gains;

  template <class Loss>
  void append_predictions(Loss loss, std::vector<float>& predictions) const {
    AlignedVector<float> margins(layout.size(), loss.prior());
    if (!blocks.empty()) grow_trees(loss, margins);
    const std::span test = std::span(margins).subspan(layout.test_begin(), layout.test);
    predictions.insert(predictions.end(), test.begin(), test.end());
  }

  template <class Loss>
  void grow_trees(Loss& loss, std::span<float> margins) const {
    const auto trees = make_boosted_trees(blocks, layout, settings->shape);
    TreeRows rows(*train, settings->held_out, settings->subsample, settings->seed);
    AlignedVector<Sums> sampled(rows.takes_all() ? 0 : layout.test_begin());
    AlignedVector<Sums> unweighted(settings->splits_by_hessian ? 0 : layout.test_begin());
    Patience patience{settings};
    for (size_t tree = 0; tree < settings->trees; ++tree) {
      if (!rows.held_out().empty() && patience.ends_at(loss.mean_loss(margins, rows.held_out()))) {
        return;
      }
      const size_t threads = (*before_tree)();
      const SumScale scale = loss.update(margins, threads);
      const Sums* sums = loss.row_sums();
      if (!rows.takes_all()) {
        std::ranges::fill(sampled, 0);
        for (const Row row : rows.of_tree(tree)) sampled[row] = sums[row];
        sums = sampled.data();
      }
      const auto leaf_value = [&](Sums leaf) {
        return settings->learning_rate *
               static_cast<float>(loss.step(leaf, scale, settings->shape.l2));
      };
      const bool by_hessian = settings->splits_by_hessian;
      const SumScale split_scale =
          by_hessian ? scale : weigh_rows_alike({sums, layout.train}, scale, unweighted.data());
      const double unit =
          loss.gain_weight() * split_scale.hessian / scale.gradient / scale.gradient;
      trees->add_tree({by_hessian ? sums : unweighted.data(), split_scale, sums, leaf_value,
                       Random(settings->seed, "columns", tree).next(), threads, gains, unit},
                      margins);
    }
  }
};

// Each class was fitted against the rest. Scaled to sum to one, each also profits from the others.
void to_class_shares(std::span<float> predictions, size_t rows) {
  std::vector<double> totals(rows);
  for (size_t i = 0; i < predictions.size(); ++i) {
    predictions[i] = static_cast<float>(logistic(predictions[i]));
    totals[i % rows] += predictions[i];
  }
  for (size_t i = 0; i < predictions.size(); ++i) {
    predictions[i] = static_cast<float>(predictions[i] / totals[i % rows]);
  }
}

}  // namespace

std::vector<float> fit_and_predict(std::span<const FeatureBlock* const> blocks, const Labels& train,
                                   size_t test_rows, const BoostingSettings& settings,
                                   const BeforeStep& before_tree, std::span<double> gains) {
  const Booster booster{blocks, &train, {train.size(), test_rows}, &settings, &before_tree, gains};
  const size_t padded_rows = booster.layout.test_begin();
  std::vector<float> predictions;
  if (train.metric == Metric::kR2) {
    booster.append_predictions(SquaredLoss(train.amounts, padded_rows), predictions);
    return predictions;
  }
  for (size_t output = 0; output < train.outputs; ++output) {
    booster.append_predictions(
        LogisticLoss(train.picked_by(output), padded_rows, settings.balances_classes), predictions);
  }
  if (train.metric == Metric::kMacroAuc) to_class_shares(predictions, test_rows);
  return predictions;
}

}  // namespace assay
