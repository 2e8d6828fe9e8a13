#include "assay/leakage/suspects/hindsight.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "assay/base/parallel.h"
#include "assay/contract/timelines.h"
#include "assay/leakage/suspects/lookup.h"

namespace assay {
namespace {

constexpr size_t kLagsLookedAt = 3;

// The share of the labels' variance that lies between the view's bins, where there is a label.
double variance_explained(const View& view, std::span<const double> labels) {
  std::array<double, View::kBins> sums{};
  std::array<double, View::kBins> sizes{};
  double squares = 0;
  for (size_t place = 0; place < labels.size(); ++place) {
    if (std::isnan(labels[place])) continue;
    sums.at(view.bins[place]) += labels[place];
    ++sizes.at(view.bins[place]);
    squares += labels[place] * labels[place];
  }
  double between = 0;
  double sum = 0;
  double rows = 0;
  for (size_t bin = 0; bin < View::kBins; ++bin) {
    if (sizes.at(bin) > 0) between += sums.at(bin) * sums.at(bin) / sizes.at(bin);
    sum += sums.at(bin);
    rows += sizes.at(bin);
  }
  const double of_mean = sum * sum / std::max(rows, 1.0);
  return squares > of_mean ? (between - of_mean) / (squares - of_mean) : 0;
}

}  // namespace

void spare_histories(const Dataset& data, const Labels& all_labels, const Sample& sample,
                     std::span<View> views) {
  if (!data.periods) return;
  const Timelines timelines(data.entities, *data.periods);
  const std::span<const int32_t> period_of = data.periods->order.codes;
  constexpr Row kNoRow = ~Row{0};
  std::vector<Row> previous(all_labels.size(), kNoRow);
  for (size_t entity = 0; entity < timelines.count(); ++entity) {
    const std::span<const Row> rows = timelines.of(entity);
    for (size_t i = 1; i < rows.size(); ++i) {
      if (period_of[rows[i - 1]] < period_of[rows[i]]) previous[rows[i]] = rows[i - 1];
    }
  }
  std::vector<Row> earlier(sample.rows().begin(), sample.rows().end());
  for (size_t lag = 0; lag < kLagsLookedAt; ++lag) {
    std::vector<double> then(sample.size(), std::nan(""));
    std::vector<double> now = then;
    for (size_t place = 0; place < sample.size(); ++place) {
      if (earlier[place] != kNoRow) earlier[place] = previous[earlier[place]];
      if (earlier[place] == kNoRow) continue;
      then[place] = all_labels.classes[earlier[place]];
      now[place] = sample.labels().classes[place];
    }
    const auto compared =
        std::ranges::count_if(then, [](double label) { return !std::isnan(label); });
    if (3 * static_cast<size_t>(compared) < sample.size()) return;
    parallel_for(views.size(), [&](size_t i) {
      const double of_the_past = variance_explained(views[i], then);
      if (of_the_past > 0.3 &&
          share_of_headroom(of_the_past, variance_explained(views[i], now)) > 0.15) {
        views[i].accusable = false;
      }
    });
  }
}

}  // namespace assay
