#include "assay/stats/labels.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "assay/base/sort.h"
#include "assay/stats/auc.h"

namespace assay {
namespace {

constexpr size_t kStrataOfAmounts = 10;

double r_squared(std::span<const float> predictions, std::span<const float> amounts) {
  const double mean =
      std::accumulate(amounts.begin(), amounts.end(), 0.0) / static_cast<double>(amounts.size());
  double error = 0;
  double spread = 0;
  for (size_t row = 0; row < amounts.size(); ++row) {
    const double miss = double{amounts[row]} - predictions[row];
    error += miss * miss;
    spread += (amounts[row] - mean) * (amounts[row] - mean);
  }
  return spread > 0 ? 1 - error / spread : std::nan("");
}

}  // namespace

Labels Labels::binary(std::vector<uint8_t> classes) { return {.classes = std::move(classes)}; }

Labels Labels::multiclass(std::vector<uint8_t> classes, size_t scored) {
  return {Metric::kMacroAuc, scored, std::move(classes)};
}

Labels Labels::numeric(std::span<const double> amounts) {
  Labels labels{.metric = Metric::kR2};
  if (amounts.empty()) return labels;
  std::vector<double> sorted(amounts.begin(), amounts.end());
  sort_values(sorted);
  const double centre = sorted[sorted.size() / 2];
  const double reach = std::max(sorted.back() / 2 - centre / 2, centre / 2 - sorted.front() / 2);
  std::vector<double> tenths;
  for (size_t tenth = 1; tenth < kStrataOfAmounts; ++tenth) {
    tenths.push_back(sorted[(sorted.size() - 1) * tenth / kStrataOfAmounts]);
  }
  for (const double amount : amounts) {
    labels.amounts.push_back(reach > 0 ? static_cast<float>((amount / 2 - centre / 2) / reach) : 0);
    labels.classes.push_back(
        static_cast<uint8_t>(std::ranges::lower_bound(tenths, amount) - tenths.begin()));
  }
  return labels;
}

bool Labels::can_be_scored() const {
  return std::ranges::adjacent_find(amounts, std::not_equal_to()) != amounts.end() ||
         std::ranges::adjacent_find(classes, std::not_equal_to()) != classes.end();
}

std::vector<size_t> Labels::class_sizes() const {
  std::vector<size_t> sizes(classes.empty() ? 2 : std::max(std::ranges::max(classes) + 1, 2));
  for (const uint8_t label : classes) ++sizes[label];
  return sizes;
}

std::vector<uint8_t> Labels::picked_by(size_t output) const {
  if (metric == Metric::kAuc) return classes;
  std::vector<uint8_t> picked(classes.size());
  std::ranges::transform(classes, picked.begin(), [&](uint8_t label) { return label == output; });
  return picked;
}

Labels Labels::take(std::span<const uint32_t> rows) const {
  Labels taken{metric, outputs, std::vector<uint8_t>(rows.size())};
  std::ranges::transform(rows, taken.classes.begin(), [&](uint32_t row) { return classes[row]; });
  if (!amounts.empty()) taken.amounts = take_predictions(amounts, 1, rows);
  return taken;
}

double score_of(std::span<const float> predictions, const Labels& labels) {
  if (labels.metric == Metric::kR2) return r_squared(predictions, labels.amounts);
  double total = 0;
  double scored = 0;
  for (size_t output = 0; output < labels.outputs; ++output) {
    const double auc = roc_auc(predictions.subspan(output * labels.size(), labels.size()),
                               labels.picked_by(output));
    if (std::isnan(auc)) continue;
    total += auc;
    ++scored;
  }
  return scored > 0 ? total / scored : std::nan("");
}

std::vector<float> take_predictions(std::span<const float> predictions, size_t outputs,
                                    std::span<const uint32_t> rows) {
  const size_t size = predictions.size() / outputs;
  std::vector<float> taken;
  taken.reserve(outputs * rows.size());
  for (size_t output = 0; output < outputs; ++output) {
    for (const uint32_t row : rows) taken.push_back(predictions[output * size + row]);
  }
  return taken;
}

}  // namespace assay
