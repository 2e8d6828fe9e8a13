#include "assay/learn/learner.h"

#include <algorithm>
#include <iterator>

#include "assay/base/parallel.h"
#include "assay/base/random.h"
#include "assay/learn/boosting.h"
#include "assay/learn/forest.h"
#include "assay/learn/linear.h"

namespace assay {
namespace {

bool is_boosted(const Estimator& estimator) {
  return estimator.model == Model::kHistGb || estimator.model == Model::kGbm;
}

// Calls views_of(0) ... views_of(count - 1) side by side, and joins what they return.
template <class ViewsOf>
auto all_views(size_t count, const ViewsOf& views_of) {
  std::vector<decltype(views_of(0))> by_column(count);
  parallel_for(count, [&](size_t i) { by_column[i] = views_of(i); });
  decltype(views_of(0)) all;
  for (auto& views : by_column) std::ranges::move(views, std::back_inserter(all));
  return all;
}

TreeShape shape_of(const Estimator& estimator, std::span<const FeatureBlock* const> blocks,
                   const Labels& train) {
  size_t columns = 0;
  for (const FeatureBlock* block : blocks) columns += block->features().size();
  const bool takes_root = !is_boosted(estimator) && train.metric != Metric::kR2;
  const Portion usual = takes_root ? Portion{Portion::Kind::kSquareRoot} : Portion();
  const size_t tried = estimator.columns.value_or(usual).of(columns);
  return {.leaves = estimator.leaves,
          .least_leaf_rows = estimator.least_leaf_rows.of(train.size()),
          .depth = estimator.depth,
          .least_split_rows = estimator.least_split_rows.of(train.size()),
          .columns = tried < columns ? tried : kUnlimited,
          .l2 = estimator.l2};
}

std::vector<float> fit_trees(const Estimator& estimator, const FitRequest& request) {
  std::vector<const FeatureBlock*> blocks;
  for (const PreparedColumns* part : request.columns) {
    std::ranges::copy(pointers_to(part->blocks), std::back_inserter(blocks));
  }
  const Labels& train = *request.train;
  const TreeShape shape = shape_of(estimator, blocks, train);
  const uint64_t seed = Random(estimator.seed, "fit", request.fold).next();
  if (!is_boosted(estimator)) {
    const size_t draws = std::min(estimator.rows.of(train.size()), train.size());
    const ForestSettings settings{
        .trees = estimator.steps,
        .shape = shape,
        .cuts = estimator.model == Model::kExtraTrees ? CutChoice::kRandom : CutChoice::kBest,
        .bootstrap_draws = estimator.bootstrap ? draws : 0,
        .balances_classes = estimator.balances_classes,
        .seed = seed};
    return fit_forest(blocks, train, request.test_rows, settings, request.before_step);
  }
  const EarlyStopping& stopping = estimator.early_stopping;
  const BoostingSettings settings{
      .trees = estimator.steps,
      .learning_rate = static_cast<float>(estimator.learning_rate),
      .shape = shape,
      .splits_by_hessian = estimator.model == Model::kHistGb,
      .balances_classes = estimator.balances_classes,
      .subsample = estimator.rows.value,
      .held_out = train.size() > stopping.above_rows ? stopping.held_out : 0,
      .patience = stopping.patience,
      .tolerance = estimator.tolerance,
      .seed = seed};
  return fit_and_predict(blocks, train, request.test_rows, settings, request.before_step,
                         request.gains);
}

}  // namespace

std::vector<FeatureBlock> bin_into_blocks(std::span<const Column> columns,
                                          std::span<const Row> rows, const Labels& train_labels,
                                          size_t first_source) {
  const auto bin = [&](size_t i) {
    std::vector<BinnedColumn> views = bin_column(columns[i], rows, train_labels);
    for (BinnedColumn& view : views) view.source = first_source + i;
    return views;
  };
  return make_blocks(all_views(columns.size(), bin), train_labels.size());
}

PreparedColumns prepare_columns(const Estimator& estimator, std::span<const Column> columns,
                                std::span<const Row> rows, const Labels& train_labels,
                                size_t first_source) {
  if (estimator.model != Model::kLinear) {
    return {.blocks = bin_into_blocks(columns, rows, train_labels, first_source)};
  }
  const auto scale = [&](size_t i) { return linear_terms(columns[i], rows, train_labels.size()); };
  return {.terms = all_views(columns.size(), scale)};
}

std::vector<float> fit_estimator(const Estimator& estimator, const FitRequest& request) {
  if (estimator.model != Model::kLinear) return fit_trees(estimator, request);
  std::vector<const LinearTerm*> terms;
  for (const PreparedColumns* part : request.columns) {
    for (const LinearTerm& term : part->terms) terms.push_back(&term);
  }
  return fit_linear(
      terms, *request.train, request.test_rows,
      {estimator.steps, estimator.l2, estimator.tolerance, estimator.balances_classes},
      request.before_step);
}

size_t most_steps(const Estimator& estimator, size_t outputs) {
  return estimator.steps * (is_boosted(estimator) ? outputs : 1);
}

}  // namespace assay
