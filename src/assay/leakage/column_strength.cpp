#include "assay/leakage/column_strength.h"

#include <algorithm>
#include <cmath>

#include "assay/base/parallel.h"
#include "assay/leakage/gap.h"
#include "assay/stats/coded.h"

namespace assay {
namespace {

constexpr size_t kRangesAlone = 64;
constexpr size_t kMostValuesAsCategories = 20;

// The plan's folds, as places in the sample.
struct SampledFolds {
  SampledFolds(const FoldPlan& plan, const Sample& sample) : listed(plan.listed_folds().size()) {
    constexpr uint32_t kNoPlace = ~0U;
    std::vector<uint32_t> place_of(plan.labels().size(), kNoPlace);
    for (uint32_t place = 0; place < sample.size(); ++place) place_of[sample.rows()[place]] = place;
    for (const Window window : {Window::kPooled, Window::kLatest}) {
      for (Fold& fold : plan.folds(window)) {
        fold.train_count -= static_cast<size_t>(std::ranges::count_if(
            fold.train(), [&](Row row) { return place_of[row] == kNoPlace; }));
        for (Row& row : fold.rows) row = place_of[row];
        std::erase(fold.rows, kNoPlace);
        fold.rows.shrink_to_fit();
        folds.push_back(std::move(fold));
      }
    }
    for (uint32_t place = 0; place < sample.size(); ++place) {
      const auto fold = plan.listed_fold_of(sample.rows()[place]);
      if (!fold) continue;
      listed[*fold].push_back(place);
      if (plan.listed_folds()[*fold].pooled) pooled.push_back(place);
    }
  }

  std::vector<Fold> folds;
  std::vector<std::vector<uint32_t>> listed;
  std::vector<uint32_t> pooled;
};

// Lets each range borrow from those within `reach`, the nearer the more. The last entry is for
// empty cells, and stays.
void blur(std::vector<double>& totals, size_t reach) {
  const std::vector<double> own(totals.begin(), totals.end() - 1);
  for (size_t range = 0; range < own.size(); ++range) {
    for (size_t step = 1; step < reach; ++step) {
      const double near = (range >= step ? own[range - step] : 0) +
                          (range + step < own.size() ? own[range + step] : 0);
      totals[range] += near * static_cast<double>(reach - step) / static_cast<double>(reach);
    }
  }
}

std::vector<float> predict_by_level(Coded levels, bool are_ranges, const Labels& labels,
                                    std::span<const Fold> folds) {
  std::vector<float> predictions(labels.outputs * labels.size());
  for (size_t output = 0; output < labels.outputs; ++output) {
    const auto label_of = [&](uint32_t place) {
      return labels.metric == Metric::kMacroAuc
                 ? static_cast<double>(labels.classes[place] == output)
                 : labels.value(place);
    };
    for (const Fold& fold : folds) {
      std::vector<double> sums(levels.count + 1);
      std::vector<double> rows(levels.count + 1);
      double mean = 0;
      for (const uint32_t place : fold.train()) {
        sums[levels.level(place)] += label_of(place);
        ++rows[levels.level(place)];
        mean += label_of(place) / static_cast<double>(fold.train_count);
      }
      if (are_ranges) {
        const auto reach = static_cast<size_t>(
            4 * kRangesAlone / std::sqrt(static_cast<double>(fold.train_count + 1)));
        blur(sums, reach);
        blur(rows, reach);
      }
      // An AUC pooled over folds would otherwise rank the folds' own rates.
      const double base = labels.metric == Metric::kR2 ? mean : 0;
      for (const uint32_t place : fold.test()) {
        const size_t level = levels.level(place);
        predictions[output * labels.size() + place] =
            static_cast<float>(base + (sums[level] - mean * rows[level]) / (rows[level] + 1));
      }
    }
  }
  return predictions;
}

}  // namespace

void score_columns_alone(const Dataset& data, const FoldPlan& plan, const Sample& sample,
                         std::span<ColumnRecord> columns) {
  if (columns.empty()) return;
  const SampledFolds folds(plan, sample);
  const Labels& labels = sample.labels();
  parallel_for(data.features.size(), [&](size_t i) {
    const Column cells =
        model_column(data, data.table.column(data.features[i])).take(sample.rows());
    Distinct values = distinct_values(cells);
    size_t count = values.count();
    const bool are_ranges = !cells.is_text() && count > kMostValuesAsCategories;
    if (are_ranges) {
      values.codes = quantile_bins({values.codes, count}, kRangesAlone);
      count = kRangesAlone;
    }
    const std::vector<float> predictions =
        predict_by_level({values.codes, count}, are_ranges, labels, folds.folds);
    const auto score = [&](std::span<const uint32_t> places) -> std::optional<double> {
      const Labels tested = labels.take(places);
      if (!tested.can_be_scored()) return std::nullopt;
      return round_score(score_of(take_predictions(predictions, labels.outputs, places), tested));
    };
    ColumnRecord& record = columns[data.features[i]];
    record.score_alone = score(folds.pooled);
    for (const std::vector<uint32_t>& places : folds.listed)
      record.score_alone_by_fold.push_back(score(places));
  });
}

}  // namespace assay
