#include "assay/learn/boosting.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "assay/learn/logistic_loss_simd.h"
#include "assay/learn/shards.h"

namespace assay {
namespace {

// A Newton step on a leaf of rare positives can be in the hundreds, and wrecks the fit.
constexpr double kLargestStep = 10;

// The gradients of the training rows, quantised anew for each tree.
class LogisticLoss {
 public:
  LogisticLoss(std::span<const uint8_t> labels, size_t padded_rows)
      : signs_(padded_rows), gradients_(padded_rows), row_sums_(padded_rows) {
    std::ranges::transform(labels, signs_.begin(),
                           [](uint8_t label) { return static_cast<int8_t>(label != 0 ? 1 : -1); });
  }

  const Sums* row_sums() const { return row_sums_.data(); }

  SumScale update(std::span<const float> margins, size_t threads) {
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
      totals[shard] = compute_gradients(part_of(margins), part_of(signs_), part_of(gradients_));
    });
    const SumScale scale = choose_scale(totals);
    for_each_shard([&](size_t /*shard*/, const auto& part_of) {
      quantise_gradients(part_of(gradients_), scale, part_of(row_sums_));
    });
    return scale;
  }

 private:
  // Scaling by the sum of magnitudes, not by the worst case, keeps small gradients from rounding to
  // zero. Counting takes the bits that leave the average row 32 steps of hessian.
  SumScale choose_scale(std::span<const LossTotals> parts) const {
    constexpr double kRoom = 2.1e9;
    double gradient = 0;
    double hessian = 0;
    double largest = 0;
    for (const LossTotals& part : parts) {
      gradient += static_cast<double>(part.gradient) / LossTotals::kUnits;
      hessian += static_cast<double>(part.hessian) / LossTotals::kUnits;
      largest = std::max<double>(largest, part.largest_hessian);
    }
    const auto rows = static_cast<double>(signs_.size());
    const auto row_bits = static_cast<int>(std::bit_width(signs_.size()));
    SumScale scale{.count_bits = std::clamp(26 - row_bits, 0, row_bits)};
    const double rounding = (1 << scale.count_bits) + 1;
    scale.gradient = static_cast<float>((kRoom - rows) / gradient);
    scale.hessian = static_cast<float>((kRoom - rows * rounding) / hessian);
    scale.largest_hessian = static_cast<int32_t>(largest * scale.hessian * 1.0001 + rounding + 1);
    return scale;
  }

  AlignedVector<int8_t> signs_;
  AlignedVector<float> gradients_;
  AlignedVector<Sums> row_sums_;
};

float prior_log_odds(std::span<const uint8_t> labels) {
  const auto positives = static_cast<double>(std::ranges::count(labels, 1));
  const double negatives = static_cast<double>(labels.size()) - positives;
  return static_cast<float>(std::log(std::max(positives, 0.5) / std::max(negatives, 0.5)));
}

float leaf_value(Sums sums, const SumScale& scale, float learning_rate) {
  const double gradient = gradient_of(sums) / double{scale.gradient};
  const double hessian = hessian_of(sums) / double{scale.hessian};
  return learning_rate *
         static_cast<float>(std::clamp(-gradient / hessian, -kLargestStep, kLargestStep));
}

}  // namespace

std::vector<float> fit_and_predict(std::span<const FeatureBlock* const> blocks,
                                   std::span<const uint8_t> train_labels, size_t test_rows,
                                   const BoostingSettings& settings,
                                   const BeforeTree& before_tree) {
  const RowLayout layout{train_labels.size(), test_rows};
  AlignedVector<float> margins(layout.size(), prior_log_odds(train_labels));
  if (!blocks.empty()) {
    LogisticLoss loss(train_labels, layout.test_begin());
    TreeGrower grower(blocks, layout, settings.shape);
    std::vector<float> values;
    for (size_t tree = 0; tree < settings.trees; ++tree) {
      const size_t threads = before_tree();
      const SumScale scale = loss.update(margins, threads);
      values.clear();
      for (const LeafTotals& leaf : grower.grow(loss.row_sums(), scale, threads)) {
        values.push_back(leaf_value(leaf.sums, scale, settings.learning_rate));
      }
      grower.add_values(values, margins, threads);
    }
  }
  const std::span test = std::span(margins).subspan(layout.test_begin(), test_rows);
  return {test.begin(), test.end()};
}

}  // namespace assay
