#include "assay/learn/losses.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "assay/learn/binning.h"
#include "assay/learn/class_weights.h"
#include "assay/learn/shards.h"
#include "assay/stats/logistic.h"

namespace assay {
namespace {

// A Newton step on a leaf of rare positives can be in the hundreds, and wrecks the fit.
constexpr double kLargestStep = 10;

float prior_log_odds(std::span<const uint8_t> labels) {
  const auto positives = static_cast<double>(std::ranges::count(labels, 1));
  const double negatives = static_cast<double>(labels.size()) - positives;
  return static_cast<float>(portable_log(std::max(positives, 0.5)) -
                            portable_log(std::max(negatives, 0.5)));
}

// Scaling by the sum of magnitudes, not by the worst case, keeps small gradients from rounding to
// zero.
SumScale choose_scale(std::span<const LossTotals> parts, size_t padded_rows) {
  double gradient = 0;
  double hessian = 0;
  double largest = 0;
  for (const LossTotals& part : parts) {
    gradient += static_cast<double>(part.gradient) / LossTotals::kUnits;
    hessian += static_cast<double>(part.hessian) / LossTotals::kUnits;
    largest = std::max<double>(largest, part.largest_hessian);
  }
  const auto rows = static_cast<double>(padded_rows);
  SumScale scale{.count_bits = count_bits_for(padded_rows)};
  const double rounding = (1 << scale.count_bits) + 1;
  scale.gradient = static_cast<float>((kRoomOfASum - rows) / gradient);
  scale.hessian = static_cast<float>((kRoomOfASum - rows * rounding) / hessian);
  scale.largest_hessian = static_cast<int32_t>(largest * scale.hessian * 1.0001 + rounding + 1);
  return scale;
}

double newton_step(Sums sums, const SumScale& scale, double l2) {
  return -(gradient_of(sums) / double{scale.gradient}) /
         (hessian_of(sums) / double{scale.hessian} + l2);
}

}  // namespace

LogisticLoss::LogisticLoss(std::span<const uint8_t> labels, size_t padded_rows, bool balanced)
    : prior_(balanced ? 0 : prior_log_odds(labels)),
      signs_(padded_rows),
      gradients_(padded_rows),
      row_sums_(padded_rows) {
  std::ranges::transform(labels, signs_.begin(),
                         [](uint8_t label) { return static_cast<int8_t>(label != 0 ? 1 : -1); });
  if (!balanced) return;
  const std::vector<double> weights =
      class_weights(Labels::binary({labels.begin(), labels.end()}), true);
  heavier_weight_ = static_cast<float>(std::max(weights[0], weights[1]));
  weights_ = {static_cast<float>(weights[0]) / heavier_weight_,
              static_cast<float>(weights[1]) / heavier_weight_};
}

SumScale LogisticLoss::update(std::span<const float> margins, size_t threads) {
  const Shards shards(threads, signs_.size());
  const auto for_each_shard = [&](const auto& body) {
    shards.run(signs_.size() / kWordRows, [&](size_t shard, size_t begin, size_t end) {
      body(shard, [=](auto& rows) {
        return std::span(rows).subspan(begin * kWordRows, (end - begin) * kWordRows);
      });
    });
  };
  std::vector<LossTotals> totals(shards.count());
  for_each_shard([&](size_t shard, const auto& part_of) {
    totals[shard] =
        compute_gradients(part_of(margins), part_of(signs_), part_of(gradients_), weights_);
  });
  SumScale scale = choose_scale(totals, signs_.size());
  for_each_shard([&](size_t /*shard*/, const auto& part_of) {
    quantise_gradients(part_of(gradients_), scale, part_of(row_sums_), weights_);
  });
  scale.gradient /= heavier_weight_;
  scale.hessian /= heavier_weight_;
  return scale;
}

double LogisticLoss::step(Sums sums, const SumScale& scale, double l2) {
  return std::clamp(newton_step(sums, scale, l2), -kLargestStep, kLargestStep);
}

double LogisticLoss::mean_loss(std::span<const float> margins,
                               std::span<const uint32_t> rows) const {
  double loss = 0;
  for (const uint32_t row : rows) {
    const bool positive = signs_[row] > 0;
    loss -= (positive ? weights_.positive : weights_.negative) *
            portable_log(logistic(positive ? margins[row] : -margins[row]));
  }
  return loss * heavier_weight_ / static_cast<double>(rows.size());
}

SquaredLoss::SquaredLoss(std::span<const float> amounts, size_t padded_rows)
    : amounts_(amounts), errors_(padded_rows), row_sums_(padded_rows) {
  if (amounts.empty()) return;
  prior_ = static_cast<float>(std::accumulate(amounts.begin(), amounts.end(), 0.0) /
                              static_cast<double>(amounts.size()));
}

SumScale SquaredLoss::update(std::span<const float> margins, size_t /*threads*/) {
  constexpr double kSmallestError = 1e-20;
  std::ranges::transform(margins.first(amounts_.size()), amounts_, errors_.begin(), std::minus());
  // Separate running sums let the compiler use vectors without changing the order of additions.
  constexpr size_t kRunningSums = 8;
  std::array<double, kRunningSums> sizes{};
  std::array<double, kRunningSums> squares{};
  for (size_t begin = 0; begin < errors_.size(); begin += kRunningSums) {
    for (size_t i = 0; i < kRunningSums; ++i) {
      const double error = errors_[begin + i];
      sizes[i] += std::abs(error);
      squares[i] += error * error;
    }
  }
  const auto rows = static_cast<double>(errors_.size());
  deviation_ = std::max(std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0) /
                                  static_cast<double>(amounts_.size())),
                        kSmallestError);
  const auto units = static_cast<float>(
      (kRoomOfASum - rows) / std::accumulate(sizes.begin(), sizes.end(), kSmallestError));
  std::ranges::transform(errors_, row_sums_.begin(), [units](float error) {
    const auto whole = static_cast<int32_t>(error * units + std::copysign(0.5F, error));
    return make_sums(whole, 1);
  });
  return {.gradient = static_cast<float>(units * deviation_), .largest_hessian = 1};
}

double SquaredLoss::step(Sums sums, const SumScale& scale, double l2) const {
  return deviation_ * newton_step(sums, scale, l2);
}

double SquaredLoss::mean_loss(std::span<const float> margins,
                              std::span<const uint32_t> rows) const {
  double loss = 0;
  double loss_of_prior = 1e-40;
  for (const uint32_t row : rows) {
    const double amount = amounts_[row];
    loss += (margins[row] - amount) * (margins[row] - amount);
    loss_of_prior += (prior_ - amount) * (prior_ - amount);
  }
  return loss / loss_of_prior;
}

}  // namespace assay
