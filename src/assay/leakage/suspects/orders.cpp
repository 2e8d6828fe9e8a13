#include "assay/leakage/suspects/orders.h"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/random.h"
#include "assay/base/text.h"
#include "assay/leakage/gap.h"
#include "assay/stats/association.h"
#include "assay/stats/chance.h"

namespace assay {

constexpr Rule kOrdersTheTarget{
    .code = "ORDERS_THE_TARGET",
    .category = Category::kTargetLeakage,
    .severity = Severity::kHigh,
    .finds =
        "A flag or a band whose values part a numeric target into ranges, or a column that ranks "
        "the target within each entity or period.",
    .why = "It was most likely computed from the target, though it keeps only a part of it.",
    .remedy = "Check what the column is computed from.",
};

namespace {

constexpr double kOrderKept = 0.99;

double order_surprise_needed(const Field& field) {
  return surprise_needed(3 * field.views.size(), 1e-4);
}

std::optional<Accusation> accuse_as_bands(const Field& field, const View& view, Coded amounts) {
  const size_t rest = field.sample->size() - std::ranges::max(view.sizes);
  if (!view.is_categorical() || view.values.count() >= View::kBins ||
      100 * rest < field.sample->size())
    return {};
  const std::vector<int32_t> bands(view.bins.begin(), view.bins.end());
  const Association parted = class_separation(amounts, {bands, View::kBins});
  if (parted.score < 0.995 || parted.surprise < order_surprise_needed(field)) return {};
  return Field::accuse(kOrdersTheTarget, {&view},
                       fmt::format("The values of {} part the target into ranges that hardly "
                                   "overlap (AUC {:.3f} between neighbours).",
                                   view.subject(), parted.score),
                       {{"auc", round_score(parted.score)}});
}

// Places of one group whose labels differ, the lower label first. No place is in two pairs.
using Duos = std::vector<std::pair<uint32_t, uint32_t>>;

template <class GroupOf>
Duos pair_within(const Field& field, GroupOf group_of) {
  const Sample& sample = *field.sample;
  const Labels& labels = sample.labels().metric == Metric::kMacroAuc
                             ? field.contrasts.front().labels
                             : sample.labels();
  std::vector<uint32_t> places(sample.size());
  std::iota(places.begin(), places.end(), 0);
  Random(field.seed, "duos").shuffle(std::span(places));
  const auto group = [&](uint32_t place) { return group_of(sample.rows()[place]); };
  std::ranges::stable_sort(places, {}, group);
  Duos duos;
  for (size_t i = 0; i + 1 < places.size(); ++i) {
    const uint32_t a = places[i];
    const uint32_t b = places[i + 1];
    if (group(a) != group(b) || labels.value(a) == labels.value(b)) continue;
    duos.push_back(labels.value(a) < labels.value(b) ? std::pair(a, b) : std::pair(b, a));
    ++i;
  }
  return duos;
}

struct Agreement {
  size_t kept = 0;  // In the commoner direction.
  size_t compared = 0;

  double share() const {
    return compared > 0 ? static_cast<double>(kept) / static_cast<double>(compared) : 0;
  }
};

Agreement order_kept_by(const View& view, const Duos& duos) {
  size_t rising = 0;
  size_t falling = 0;
  size_t compared = 0;
  for (const auto& [lower, higher] : duos) {
    const int32_t first = view.values.codes[lower];
    const int32_t second = view.values.codes[higher];
    if (first < 0 || second < 0) continue;
    ++compared;
    rising += first < second ? 1 : 0;
    falling += first > second ? 1 : 0;
  }
  return {std::max(rising, falling), compared};
}

std::optional<Accusation> accuse_as_rank(const Field& field, const View& view, const Duos& duos,
                                         size_t group) {
  if (view.column.is_text()) return {};
  const Agreement agreement = order_kept_by(view, duos);
  if (agreement.share() < kOrderKept || 2 * agreement.compared < duos.size() ||
      binomial_surprise(agreement.kept, agreement.compared, 0.9) < order_surprise_needed(field)) {
    return {};
  }
  const std::string& name = field.data->table.column(group).name();
  return Field::accuse(
      kOrdersTheTarget, {&view},
      fmt::format("Within each {}, {} puts the target in order, in {} of {} tried.", quote(name),
                  view.subject(), with_commas(agreement.kept),
                  count_of(agreement.compared, "pair")),
      {{"within", name}, {"auc", round_score(agreement.share())}});
}

}  // namespace

std::vector<Accusation> find_orders(Field& field) {
  const Dataset& data = *field.data;
  std::vector<std::pair<size_t, Duos>> groupings;
  if (data.periods) {
    groupings.emplace_back(data.periods->column, pair_within(field, [&](Row row) {
                             return data.periods->order.codes[row];
                           }));
  }
  const auto time = data.periods
                        ? std::ranges::find(field.views, data.periods->column, &View::index)
                        : field.views.end();
  if (data.entities && time != field.views.end()) {
    Duos duos = pair_within(field, [&](Row row) { return data.entities->ids[row]; });
    // A target that only grows with time is put in order by every column that does.
    if (order_kept_by(**time, duos).share() < 0.9)
      groupings.emplace_back(data.entities->column, std::move(duos));
  }
  const bool numeric = field.sample->labels().metric == Metric::kR2;
  const Distinct amounts =
      numeric ? View(data.table.column(data.target.column), *field.sample).values : Distinct();

  std::vector<std::optional<Accusation>> accused(field.views.size());
  parallel_for(accused.size(), [&](size_t i) {
    const View& view = *field.views[i];
    if (!view.accusable) return;
    if (numeric) accused[i] = accuse_as_bands(field, view, {amounts.codes, amounts.count()});
    for (const auto& [group, duos] : groupings) {
      if (!accused[i]) accused[i] = accuse_as_rank(field, view, duos, group);
    }
  });
  std::vector<Accusation> found;
  for (std::optional<Accusation>& one : accused) {
    if (one) found.push_back(std::move(*one));
  }
  return found;
}

}  // namespace assay
