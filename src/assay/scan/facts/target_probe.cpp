#include "assay/scan/facts/target_probe.h"

#include <algorithm>
#include <numeric>

#include "assay/base/random.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr size_t kScreenedRows = 16'000;
constexpr double kStrengthWorthAllRows = 0.85;
constexpr double kFalseAlarmsPerScan = 1e-3;
constexpr size_t kRangesOfAnId = 20;
// Numbers with more values than this are amounts, whose repeats are repeated rows.
constexpr size_t kMostNumberedCategories = 100;

// A random row of each entity, if entities recur and the target never changes within one.
std::vector<Row> one_row_an_entity(const Dataset& data, Coded outcomes, uint64_t seed) {
  if (!data.entities || data.entities->count == data.table.rows()) return {};
  std::vector<Row> chosen(data.entities->count);
  std::vector<uint32_t> seen(data.entities->count);
  Random random(seed, "scan entities");
  for (Row row = 0; row < data.table.rows(); ++row) {
    const uint32_t entity = data.entities->ids[row];
    if (seen[entity] > 0 && outcomes.codes[chosen[entity]] != outcomes.codes[row]) return {};
    if (random.below(++seen[entity]) == 0) chosen[entity] = row;
  }
  std::ranges::sort(chosen);
  return chosen;
}

// Positions in `outcomes`. Each class gets an equal part of the sample, or all its rows.
std::vector<Row> screening_sample(Coded outcomes, bool by_class, uint64_t seed) {
  constexpr size_t kFewestOfAClass = 20;
  const std::vector<size_t> sizes =
      by_class ? outcomes.level_sizes() : std::vector{outcomes.codes.size()};
  const size_t wanted = std::max(kScreenedRows / (by_class ? outcomes.count : 1), kFewestOfAClass);
  Random random(seed, "scan sample");
  std::vector<Row> sample;
  for (Row row = 0; row < outcomes.codes.size(); ++row) {
    const size_t size = sizes[by_class ? outcomes.level(row) : 0];
    if (random.below(static_cast<uint32_t>(size)) < wanted) sample.push_back(row);
  }
  return sample;
}

const Association& stronger(const Association& first, const Association& second) {
  return second.strength > first.strength ? second : first;
}

}  // namespace

const Association& TargetLink::strongest() const {
  return stronger(stronger(order, category), emptiness);
}

bool is_near_perfect(const Association& association) {
  if (association.metric == "roc_auc") return association.score >= 0.985;
  if (association.metric != "balanced_accuracy") return association.strength >= 0.98;
  // 0.94 is the best single cut of a normal score whose AUC is 0.985. With a rare class, a cut can
  // be that good and still be wrong in most of its calls.
  return association.score >= 0.985 || (association.score >= 0.94 && association.precision >= 0.5);
}

TargetProbe::TargetProbe(const Dataset& data, uint64_t seed)
    : data_(&data),
      numeric_(data.target.kind == TargetKind::kNumeric),
      surprise_needed_(surprise_needed(data.features.size() + 1, kFalseAlarmsPerScan)) {
  if (numeric_ || data.target.merges_values) {
    target_values_ = distinct_values(data.table.column(data.target.column));
  }
  independent_ = view_of(one_row_an_entity(data, outcomes(), seed));
  if (outcomes_of(independent_).codes.size() <= kScreenedRows) return;
  std::vector<Row> sample = screening_sample(outcomes_of(independent_), !numeric_, seed);
  if (!independent_.rows.empty()) {
    for (Row& row : sample) row = independent_.rows[row];
  }
  sample_ = view_of(std::move(sample));
}

Coded TargetProbe::outcomes() const {
  return numeric_ ? coded(target_values_)
                  : Coded{data_->target.classes, data_->target.class_names.size()};
}

TargetProbe::View TargetProbe::view_of(std::vector<Row> rows) const {
  if (rows.empty()) return {};
  const Column& target = data_->table.column(data_->target.column);
  std::vector<double> values(rows.size());
  std::ranges::transform(rows, values.begin(), [&](Row row) {
    return numeric_ ? target.values()[row] : data_->target.classes[row];
  });
  return {std::move(rows), distinct_values(Column("", ColumnType::kReal, values)), values};
}

Coded TargetProbe::outcomes_of(const View& view) const {
  return view.rows.empty() ? outcomes() : coded(view.target);
}

Association TargetProbe::measure_order(const Column& cells, Coded feature, const View& view) const {
  if (!numeric_) return class_separation(feature, outcomes_of(view));
  Association ranks = rank_correlation(feature, outcomes_of(view));
  // Noise scrambles the ranks of a target that is mostly near zero, and leaves the line. But a few
  // outliers can make a line by themselves, so the ranks must still vouch for it.
  const double line = std::abs(linear_correlation(
      cells.values(), view.rows.empty() ? data_->table.column(data_->target.column).values()
                                        : std::span<const double>(view.values)));
  if (line >= 0.995 && !is_near_perfect(ranks)) {
    return {"pearson", line, line, 1, ranks.surprise, ranks.rows};
  }
  return ranks;
}

Association TargetProbe::look_up(Coded feature, const View& view) const {
  return numeric_ ? rank_lookup(feature, outcomes_of(view))
                  : class_lookup(feature, outcomes_of(view));
}

Association TargetProbe::measure_emptiness(Coded feature, const View& view) const {
  const auto missing = static_cast<size_t>(std::ranges::count(feature.codes, Column::kMissingCode));
  const size_t fewer = std::min(missing, feature.codes.size() - missing);
  // A few empty cells at one end of a numeric target tell little of the other rows.
  if (fewer == 0 || (numeric_ && 50 * fewer < feature.codes.size())) return {};
  std::vector<int32_t> is_empty(feature.codes.size());
  std::ranges::transform(feature.codes, is_empty.begin(), [](int32_t code) { return code < 0; });
  return numeric_ ? class_separation(outcomes_of(view), {is_empty, 2})
                  : class_lookup({is_empty, 2}, outcomes_of(view));
}

TargetLink TargetProbe::measure(const Column& column, const View& view, bool as_id) const {
  return measure_cells(view.rows.empty() ? column : column.take(view.rows), view, as_id);
}

TargetLink TargetProbe::measure_cells(const Column& cells, const View& view, bool as_id) const {
  const Distinct values = distinct_values(cells);
  const Coded feature = coded(values);
  const auto beyond_chance = [&](const Association& association) {
    return association.surprise >= surprise_needed_ ? association : Association();
  };
  TargetLink link{.emptiness = beyond_chance(measure_emptiness(feature, view))};
  if (values.count() < 2) return link;
  if (as_id || !cells.is_text()) link.order = beyond_chance(measure_order(cells, feature, view));
  if (as_id || cells.is_text() || values.count() <= kMostNumberedCategories) {
    link.category = beyond_chance(look_up(feature, view));
  }
  // A number can tell the target without rising with it: by being zero, a sentinel or in a band.
  if (as_id || (!cells.is_text() && values.count() > kMostNumberedCategories)) {
    const size_t bins =
        as_id ? kRangesOfAnId : std::min(kMostNumberedCategories, cells.size() / 10);
    const std::vector<int32_t> ranges = quantile_bins(feature, bins);
    const Association by_range = beyond_chance(look_up({ranges, bins}, view));
    if (as_id || is_near_perfect(by_range)) link.category = stronger(link.category, by_range);
  }
  return link;
}

TargetLink TargetProbe::screen(const Column& column, bool as_id) const {
  if (!sample_) return measure(column, independent_, as_id);
  TargetLink link = measure(column, *sample_, as_id);
  if (link.strongest().strength >= kStrengthWorthAllRows) {
    return measure(column, independent_, as_id);
  }
  // Values that each recur a few times seldom meet again in a sample.
  if (as_id || column.levels().size() > kScreenedRows / 16) {
    const Distinct values =
        distinct_values(independent_.rows.empty() ? column : column.take(independent_.rows));
    if (values.count() == values.codes.size()) return link;
    const Association whole = look_up(coded(values), independent_);
    if (whole.surprise >= surprise_needed_) link.category = stronger(link.category, whole);
  }
  return link;
}

TargetLink TargetProbe::link_of_row_order() const {
  const View& view = sample_ ? *sample_ : independent_;
  std::vector<double> places(outcomes_of(view).codes.size());
  std::iota(places.begin(), places.end(), 0);
  return measure_cells({"", ColumnType::kInteger, std::move(places)}, view, true);
}

TargetLink TargetProbe::link(const Column& column) const { return screen(column, false); }
TargetLink TargetProbe::link_as_id(const Column& column) const { return screen(column, true); }

}  // namespace assay
