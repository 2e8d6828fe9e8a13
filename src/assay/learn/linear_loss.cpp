#include "assay/learn/linear_loss.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "assay/learn/binning.h"
#include "assay/learn/class_weights.h"
#include "assay/learn/logistic_loss_simd.h"
#include "assay/stats/logistic.h"

namespace assay {

LinearLoss::LinearLoss(const Labels& train, bool balances_classes)
    : train_(&train), row_weights_(round_up(train.size(), kWordRows)) {
  if (train.metric == Metric::kR2) {
    start_amounts();
  } else {
    start_classes(balances_classes);
  }
}

void LinearLoss::start_amounts() {
  const std::span<const float> amounts = train_->amounts;
  const auto rows = static_cast<double>(std::max<size_t>(amounts.size(), 1));
  const double mean = std::accumulate(amounts.begin(), amounts.end(), 0.0) / rows;
  double squares = 0;
  for (const double amount : amounts) squares += (amount - mean) * (amount - mean);
  std::fill_n(row_weights_.begin(), amounts.size(), 1);
  priors_ = {mean};
  curvatures_ = {1};
  error_unit_ = std::sqrt(squares / rows);
}

void LinearLoss::start_classes(bool balanced) {
  const std::vector<double> weights = class_weights(*train_, balanced);
  std::vector<double> totals(std::max(weights.size(), train_->outputs));
  signs_.resize(row_weights_.size());
  for (size_t row = 0; row < train_->size(); ++row) {
    const uint8_t label = train_->classes[row];
    signs_[row] = label != 0 ? 1 : -1;
    row_weights_[row] = static_cast<float>(weights[label]);
    totals[label] += weights[label];
  }
  for (double& total : totals) total = std::max(total, 0.5);
  const double all = std::accumulate(totals.begin(), totals.end(), 0.0);
  for (const double total : totals) {
    priors_.push_back(portable_log(total / all));
    curvatures_.push_back(total / all * (1 - total / all));
  }
  if (train_->metric == Metric::kAuc) priors_ = {priors_[1] - priors_[0]};
}

void LinearLoss::write_errors(std::span<const float> margins, std::span<float> errors) const {
  const size_t padded = row_weights_.size();
  if (train_->metric == Metric::kAuc) {
    compute_gradients(margins, signs_, errors);
  } else if (train_->metric == Metric::kR2) {
    std::ranges::transform(margins.first(train_->size()), train_->amounts, errors.begin(),
                           std::minus());
  } else {
    write_softmax(margins, padded, errors);
    for (size_t row = 0; row < train_->size(); ++row)
      errors[train_->classes[row] * padded + row] -= 1;
  }
  for (size_t begin = 0; begin < errors.size(); begin += padded) {
    for (size_t row = 0; row < padded; ++row) errors[begin + row] *= row_weights_[row];
  }
}

}  // namespace assay
