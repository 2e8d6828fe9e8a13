#include "assay/learn/boosting.h"

#include "assay/learn/losses.h"
#include "assay/stats/logistic.h"

namespace assay {
namespace {

struct Booster {
  std::span<const FeatureBlock* const> blocks;
  RowLayout layout;
  const BoostingSettings* settings;
  const BeforeTree* before_tree;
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
    TreeGrower grower(blocks, layout, settings->shape);
    std::vector<float> values;
    for (size_t tree = 0; tree < settings->trees; ++tree) {
      const size_t threads = (*before_tree)();
      const SumScale scale = loss.update(margins, threads);
      values.clear();
      for (const LeafTotals& leaf : grower.grow(loss.row_sums(), scale, threads)) {
        values.push_back(settings->learning_rate * static_cast<float>(loss.step(leaf.sums, scale)));
      }
      grower.add_values(values, margins, threads);
      const double unit = loss.gain_weight() * scale.hessian / scale.gradient / scale.gradient;
      for (const Split& split : grower.splits_made()) {
        if (split.column->source < gains.size()) gains[split.column->source] += unit * split.gain;
      }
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
                                   const BeforeTree& before_tree, std::span<double> gains) {
  const Booster booster{blocks, {train.size(), test_rows}, &settings, &before_tree, gains};
  const size_t padded_rows = booster.layout.test_begin();
  std::vector<float> predictions;
  if (train.metric == Metric::kR2) {
    booster.append_predictions(SquaredLoss(train.amounts, padded_rows), predictions);
    return predictions;
  }
  for (size_t output = 0; output < train.outputs; ++output) {
    booster.append_predictions(LogisticLoss(train.picked_by(output), padded_rows), predictions);
  }
  if (train.metric == Metric::kMacroAuc) to_class_shares(predictions, test_rows);
  return predictions;
}

}  // namespace assay
