#include "assay/leakage/suspects/hindsight.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/contract/timelines.h"
#include "assay/leakage/gap.h"
#include "assay/leakage/suspects/lookup.h"

namespace assay {

constexpr Rule kHistoryNotYetKnown{
    .code = "HISTORY_NOT_YET_KNOWN",
    .category = Category::kTime,
    .severity = Severity::kHigh,
    .finds =
        "With a horizon, a column that says most about earlier labels that were not yet known.",
    .why =
        "A window of past labels reaches into the future unless it is shifted by the whole "
        "horizon.",
    .remedy = "Shift the labels by the horizon before the window is taken.",
};

namespace {

constexpr Row kNoEarlierRow = ~Row{0};
constexpr size_t kLongestWait = 1'000;  // In rows of one entity.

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

// Each view's, of the labels of `rows`; zero if too few places have one.
std::vector<double> explained_by_each(std::span<const View> views, const Labels& labels,
                                      std::span<const Row> rows) {
  std::vector<double> explained(views.size());
  if (3 * static_cast<size_t>(std::ranges::count(rows, kNoEarlierRow)) > 2 * rows.size())
    return explained;
  std::vector<double> values(rows.size());
  std::ranges::transform(rows, values.begin(), [&](Row row) {
    return row == kNoEarlierRow ? std::nan("") : labels.classes[row];
  });
  parallel_for(views.size(),
               [&](size_t i) { explained[i] = variance_explained(views[i], values); });
  return explained;
}

void keep_larger(std::vector<double>& most, std::span<const double> other) {
  std::ranges::transform(most, other, most.begin(),
                         [](double a, double b) { return std::max(a, b); });
}

bool says_clearly_more(double explained, double than) {
  return explained > 0.3 && share_of_headroom(explained, than) > 0.15;
}

}  // namespace

Hindsight::Hindsight(const Dataset& data, const Labels& all_labels, const Sample& sample)
    : data_(&data), labels_(&all_labels), sample_(&sample) {
  if (!data.periods) return;
  const Timelines timelines(data.entities, *data.periods);
  const std::span<const int32_t> period_of = data.periods->order.codes;
  previous_.assign(all_labels.size(), kNoEarlierRow);
  for (size_t entity = 0; entity < timelines.count(); ++entity) {
    const std::span<const Row> rows = timelines.of(entity);
    for (size_t i = 1; i < rows.size(); ++i) {
      if (period_of[rows[i - 1]] < period_of[rows[i]]) previous_[rows[i]] = rows[i - 1];
    }
  }
}

std::vector<Row> Hindsight::step_back(std::vector<Row> rows, size_t steps) const {
  for (Row& row : rows) {
    for (size_t step = 0; step < steps && row != kNoEarlierRow; ++step) row = previous_[row];
  }
  return rows;
}

Row Hindsight::latest_known(Row row) const {
  Row earlier = previous_[row];
  if (!data_->horizon || !data_->periods) return earlier;
  for (size_t step = 0; step < kLongestWait && earlier != kNoEarlierRow; ++step) {
    if (data_->horizon->known_at[earlier] <= data_->periods->axis.values()[row]) return earlier;
    earlier = previous_[earlier];
  }
  return kNoEarlierRow;
}

std::vector<Accusation> Hindsight::judge(std::span<View> views) const {
  if (previous_.empty()) return {};
  std::vector<Row> known(sample_->size());
  std::ranges::transform(sample_->rows(), known.begin(),
                         [&](Row row) { return latest_known(row); });
  // Rows with a long past are not like the rest, so a lag is compared with the present on its own.
  const auto present_where = [&](std::span<const Row> earlier) {
    std::vector<Row> present(earlier.size());
    std::ranges::transform(earlier, sample_->rows(), present.begin(),
                           [](Row then, Row now) { return then == kNoEarlierRow ? then : now; });
    return present;
  };
  std::vector<double> of_known(views.size());
  std::vector<double> of_present;
  std::vector<bool> is_history(views.size());
  for (const size_t steps : {0, 1, 2}) {
    const std::vector<Row> earlier = step_back(known, steps);
    const std::vector<double> then = explained_by_each(views, *labels_, earlier);
    const std::vector<double> now = explained_by_each(views, *labels_, present_where(earlier));
    for (size_t i = 0; i < views.size(); ++i)
      is_history[i] = is_history[i] || says_clearly_more(then[i], now[i]);
    keep_larger(of_known, then);
    if (steps == 0) of_present = now;
  }

  const std::vector<Row> present = present_where(known);
  const auto is_later = [&](Row a, Row b) {
    return data_->periods && data_->periods->order.codes[a] > data_->periods->order.codes[b];
  };
  std::vector<double> of_unknown(views.size());
  for (size_t steps = 1; data_->horizon && steps < kLongestWait; steps += 1 + steps / 2) {
    std::vector<Row> earlier = step_back(present, steps);
    for (size_t place = 0; place < earlier.size(); ++place) {
      if (earlier[place] != kNoEarlierRow && !is_later(earlier[place], known[place]))
        earlier[place] = kNoEarlierRow;
    }
    keep_larger(of_unknown, explained_by_each(views, *labels_, earlier));
  }

  std::vector<Accusation> found;
  for (size_t i = 0; i < views.size(); ++i) {
    if (views[i].accusable &&
        says_clearly_more(of_unknown[i], std::max(of_known[i], of_present[i]))) {
      found.push_back(
          Field::accuse(kHistoryNotYetKnown, {&views[i]},
                        fmt::format("{} explains {:.0f}% of an earlier label that was not yet "
                                    "known, and only {:.0f}% of the latest known ones.",
                                    views[i].subject(), 100 * of_unknown[i], 100 * of_known[i]),
                        {{"of_unknown_labels", round_score(of_unknown[i])},
                         {"of_known_labels", round_score(of_known[i])}}));
    } else if (is_history[i]) {
      views[i].accusable = false;
    }
  }
  return found;
}

std::optional<Column> Hindsight::latest_amounts() const {
  if (previous_.empty() || labels_->amounts.empty()) return {};
  std::vector<double> amounts(labels_->size(), std::nan(""));
  size_t known = 0;
  size_t repeated = 0;
  for (const Row row : sample_->rows()) {
    const Row earlier = latest_known(row);
    if (earlier == kNoEarlierRow) continue;
    amounts[row] = labels_->amounts[earlier];
    ++known;
    repeated += labels_->amounts[earlier] == labels_->amounts[row] ? 1 : 0;
  }
  if (2 * repeated >= known) return {};
  return Column("the latest known label", ColumnType::kReal, std::move(amounts));
}

}  // namespace assay
