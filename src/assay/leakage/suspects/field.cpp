#include "assay/leakage/suspects/field.h"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/learn/refitter.h"

namespace assay {
namespace {

constexpr size_t kMostWorkingColumns = 100;
constexpr size_t kMostContrasts = 8;

// The learner wants a label for every row of the table, and reads only those of its folds.
Labels spread_over_table(const Labels& labels, std::span<const Row> rows, size_t table_rows) {
  std::vector<uint32_t> place_of(table_rows);
  for (uint32_t place = 0; place < rows.size(); ++place) place_of[rows[place]] = place;
  return labels.take(place_of);
}

void order_by_gain(Field::Views& views, std::vector<double>& gains) {
  std::vector<size_t> order(views.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return gains[i]; });
  const Field::Views before = views;
  std::ranges::transform(order, views.begin(), [&](size_t i) { return before[i]; });
  std::ranges::sort(gains, std::greater());
}

}  // namespace

std::vector<Field::Fit> Field::fit(const Labels& labels, std::span<const Views> lists) const {
  std::vector<Fit> fits(lists.size());
  const Refitter refitter(sample->folds(),
                          spread_over_table(labels, sample->rows(), data->table.rows()), {},
                          *progress);
  refitter.run({
      .stage = "Searching for suspects",
      .count = lists.size(),
      .make =
          [&](size_t i) {
            Variant variant;
            for (const View* view : lists[i]) variant.columns.push_back(view->column);
            if (history) variant.columns.push_back(history->column);
            return variant;
          },
      .take = [&](size_t i, std::vector<float> all) { fits[i].predictions = std::move(all); },
      .take_gains =
          [&](size_t i, std::vector<double> all) {
            all.resize(lists[i].size());
            fits[i].gains = std::move(all);
          },
  });
  return fits;
}

std::vector<Field::Fit> Field::fit_without(const Labels& labels,
                                           std::span<const Views> omissions) const {
  std::vector<Views> lists(omissions.size(), working);
  for (size_t i = 0; i < lists.size(); ++i) {
    for (const View* view : omissions[i]) std::erase(lists[i], view);
  }
  return fit(labels, lists);
}

Accusation Field::accuse(const Rule& rule, const Views& views, std::string message,
                         Evidence evidence) {
  Accusation accusation{
      {&rule, rule.severity, Basis::kSuspected, {}, std::move(message), std::move(evidence)}, {}};
  for (const View* view : views) {
    if (!view->accusable) continue;
    accusation.columns.push_back(view->index);
    accusation.finding.columns.push_back(view->column.name());
  }
  return accusation;
}

std::vector<Contrast> contrasts_of(const Dataset& data, const TargetLabels& target,
                                   const Sample& sample) {
  const Labels& labels = sample.labels();
  const std::string name = quote(data.table.column(data.target.column).name());
  if (labels.metric == Metric::kAuc) return {{labels, "the target"}};
  std::vector<Contrast> contrasts;
  if (labels.metric == Metric::kMacroAuc) {
    for (size_t code = 0; code < std::min(target.class_names.size(), kMostContrasts); ++code) {
      contrasts.push_back({Labels::binary(labels.picked_by(code)),
                           fmt::format("whether {} is {}", name, quote(target.class_names[code]))});
    }
    return contrasts;
  }
  std::vector<float> sorted = labels.amounts;
  std::ranges::sort(sorted);
  const float median = sorted[sorted.size() / 2];
  std::vector<uint8_t> high(labels.size());
  std::ranges::transform(labels.amounts, high.begin(), [&](float amount) {
    return median < sorted.back() ? amount > median : amount >= median;
  });
  contrasts.push_back(
      {Labels::binary(std::move(high)), fmt::format("on which side of its median {} lies", name)});
  return contrasts;
}

void refit_whole(Field& field) {
  field.working = field.views;
  while (true) {
    field.whole = std::move(field.fit(field.sample->labels(), {&field.working, 1}).front());
    order_by_gain(field.working, field.whole.gains);
    if (field.working.size() <= kMostWorkingColumns) return;
    field.working.resize(kMostWorkingColumns);
  }
}

}  // namespace assay
