#include "assay/scan/panel/change_test.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "assay/stats/clustering.h"

namespace assay {
namespace {

// From 0 to 1, ties in their middle. An empty cell is at a half.
std::vector<double> relative_ranks(std::vector<double> values) {
  const Distinct order = distinct_values(Column("", ColumnType::kReal, values));
  std::vector<double> below(order.count() + 1);
  for (const int32_t code : order.codes) below[code + 1] += code >= 0 ? 1 : 0;
  std::partial_sum(below.begin(), below.end(), below.begin());
  std::ranges::transform(order.codes, values.begin(), [&](int32_t code) {
    return code < 0 ? 0.5 : (below[code] + below[code + 1]) / (2 * below.back());
  });
  return values;
}

std::vector<double> centred_in_blocks(std::vector<double> values,
                                      std::span<const uint32_t> blocks) {
  std::vector<std::pair<double, double>> totals(std::ranges::max(blocks) + 1);
  for (size_t i = 0; i < values.size(); ++i) {
    totals[blocks[i]].first += values[i];
    ++totals[blocks[i]].second;
  }
  for (size_t i = 0; i < values.size(); ++i)
    values[i] -= totals[blocks[i]].first / totals[blocks[i]].second;
  return values;
}

std::vector<double> commonest_new_values(const CellPairs& cells) {
  constexpr size_t kMostValues = 6;
  std::map<double, size_t> counts;
  for (size_t i = 0; i < cells.now.size(); ++i) {
    if (cells.changed(i) && !std::isnan(cells.now[i])) ++counts[cells.now[i]];
  }
  std::vector<double> values;
  values.reserve(counts.size());
  for (const auto& [value, count] : counts) values.push_back(value);
  std::ranges::stable_sort(values, std::greater(), [&](double value) { return counts[value]; });
  values.resize(std::min(values.size(), kMostValues));
  return values;
}

// The share of the outcome's variance that the new values explain in the changed cells, or in the
// others, beyond what chance would.
double explained_by_new_values(const CellPairs& cells, std::span<const double> outcome,
                               bool changed) {
  constexpr double kRanges = 8;
  const std::vector<double> ranks = relative_ranks(cells.now);
  std::map<double, uint32_t> numbers;
  std::vector<uint32_t> groups;
  std::vector<double> own;
  for (size_t i = 0; i < outcome.size(); ++i) {
    if (cells.changed(i) != changed || std::isnan(cells.now[i])) continue;
    const double group = cells.is_text ? cells.now[i] : std::floor(ranks[i] * kRanges);
    groups.push_back(numbers.try_emplace(group, numbers.size()).first->second);
    own.push_back(outcome[i]);
  }
  return measure_clustering(groups, numbers.size(), Labels::numeric(own)).correlation;
}

// Whether true values took the place of a gap or a cap. They then tell the label as the column's
// other cells do, though nothing made them follow it.
bool is_filled_in_late(const CellPairs& cells, std::span<const double> outcome) {
  std::map<double, size_t> old_values;
  size_t changed = 0;
  size_t filled_before = 0;
  size_t placeholders = 0;
  for (size_t i = 0; i < cells.now.size(); ++i) {
    if (!cells.changed(i)) {
      filled_before += std::isnan(cells.now[i]) ? 0 : 1;
      continue;
    }
    ++changed;
    const double old =
        std::isnan(cells.then[i]) ? std::numeric_limits<double>::infinity() : cells.then[i];
    placeholders = std::max(placeholders, ++old_values[old]);
  }
  return 2 * placeholders >= changed && 2 * filled_before >= changed &&
         explained_by_new_values(cells, outcome, true) <
             1.5 * explained_by_new_values(cells, outcome, false) + 0.05;
}

// What may be said of each changed cell; 0 for the others. The first say nothing of its new value.
constexpr size_t kSignalsOfBeingChanged = 2;
std::vector<std::vector<double>> signals_of(const CellPairs& cells) {
  std::vector<std::vector<double>> signals;
  const auto add = [&](auto of_cell) {
    std::vector<double>& signal = signals.emplace_back(cells.now.size());
    for (size_t i = 0; i < signal.size(); ++i) signal[i] = cells.changed(i) ? of_cell(i) : 0;
  };
  const auto sign = [](double step) {
    return std::abs(step) > 1e-12 ? std::copysign(1.0, step) : 0;
  };
  add([](size_t) { return 1.0; });
  add([&](size_t i) { return static_cast<double>(std::isnan(cells.now[i])); });
  if (cells.is_text) {
    for (const double value : commonest_new_values(cells)) {
      add([&](size_t i) { return static_cast<double>(cells.now[i] == value); });
    }
    return signals;
  }
  const std::vector<double> now = relative_ranks(cells.now);
  const std::vector<double> then = relative_ranks(cells.then);
  add([&](size_t i) { return sign(cells.now[i] - cells.then[i]); });
  add([&](size_t i) { return now[i] - then[i]; });
  return signals;
}

}  // namespace

ChangeTest::ChangeTest(const Dataset& data, std::span<const Row> rows) {
  std::vector<Row> kept;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i] == kNoRow) continue;
    labelled_.push_back(i);
    kept.push_back(rows[i]);
  }
  std::vector<double> times(kept.size());
  if (data.periods) {
    std::ranges::transform(kept, times.begin(),
                           [&](Row row) { return data.periods->order.codes[row]; });
  }
  times = relative_ranks(std::move(times));
  const auto count = static_cast<double>(kept.size());
  // An entity is one case. So is a stretch of a single series, whose neighbours are alike.
  cluster_count_ =
      data.entities ? data.entities->count : static_cast<size_t>(4 * std::sqrt(count)) + 1;
  const double eras = std::clamp(count / 40, 1.0, 200.0);
  for (size_t i = 0; i < kept.size(); ++i) {
    eras_.push_back(static_cast<uint32_t>(times[i] * eras));
    clusters_.push_back(
        data.entities ? data.entities->ids[kept[i]]
                      : static_cast<uint32_t>(times[i] * static_cast<double>(cluster_count_)));
  }
  const Target& target = data.target;
  if (target.kind == TargetKind::kNumeric) {
    const Column values = data.table.column(target.column).take(kept);
    outcomes_.push_back(relative_ranks({values.values().begin(), values.values().end()}));
    return;
  }
  constexpr size_t kMostClasses = 20;
  const size_t classes = target.kind == TargetKind::kBinary ? 1 : target.class_names.size();
  for (int32_t one = 0; std::cmp_less(one, std::min(classes, kMostClasses)); ++one) {
    std::ranges::transform(kept, std::back_inserter(outcomes_.emplace_back()),
                           [&](Row row) { return target.classes[row] == one ? 1 : 0; });
  }
}

// Rows of one era with the same old value, or with neighbouring ones if amounts hardly repeat.
std::vector<uint32_t> ChangeTest::blocks_of(const CellPairs& cells) const {
  constexpr size_t kRowsOfABlock = 12;
  const Distinct old = distinct_values(Column("", ColumnType::kReal, cells.then));
  std::vector<size_t> rows_with(old.count() + 1);
  for (const int32_t code : old.codes) ++rows_with[code + 1];
  const auto stands_alone = [&](int32_t code) {
    return code < 0 || (cells.is_text ? rows_with[code + 1] > 1
                                      : 50 * rows_with[code + 1] >= old.codes.size() &&
                                            rows_with[code + 1] > 3);
  };
  std::vector<uint32_t> order(eras_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t i) { return std::pair(eras_[i], old.codes[i]); });
  std::vector<uint32_t> blocks(order.size());
  uint32_t block = 0;
  size_t size = 1;
  for (size_t at = 1; at < order.size(); ++at, ++size) {
    const int32_t code = old.codes[order[at]];
    const int32_t previous = old.codes[order[at - 1]];
    if (eras_[order[at]] != eras_[order[at - 1]] ||
        (code != previous &&
         (size >= kRowsOfABlock || stands_alone(code) || stands_alone(previous)))) {
      ++block;
      size = 0;
    }
    blocks[order[at]] = block;
  }
  return blocks;
}

// Hoeffding's bound for a sum of terms with random signs, one a cluster.
double ChangeTest::surprise_of(std::span<const double> signal,
                               std::span<const double> outcome) const {
  std::vector<double> scores(cluster_count_);
  for (size_t i = 0; i < signal.size(); ++i) scores[clusters_[i]] += signal[i] * outcome[i];
  const double total = std::accumulate(scores.begin(), scores.end(), 0.0);
  const double squares = std::inner_product(scores.begin(), scores.end(), scores.begin(), 0.0);
  return squares > 1e-12 ? total * total / (2 * squares) : 0;
}

double ChangeTest::surprise(const CellPairs& cells) const {
  if (labelled_.empty()) return 0;
  CellPairs kept{.now = {}, .then = {}, .is_text = cells.is_text};
  for (const size_t i : labelled_) {
    kept.now.push_back(cells.now[i]);
    kept.then.push_back(cells.then[i]);
  }
  const std::vector<uint32_t> blocks = blocks_of(kept);
  std::vector<std::vector<double>> signals = signals_of(kept);
  for (std::vector<double>& signal : signals) signal = centred_in_blocks(std::move(signal), blocks);
  const double looks = std::log(static_cast<double>(signals.size() * outcomes_.size()));
  double greatest = 0;
  for (const std::vector<double>& outcome : outcomes_) {
    const std::vector<double> centred = centred_in_blocks(outcome, blocks);
    const bool late = is_filled_in_late(kept, outcome);
    for (size_t i = 0; i < signals.size(); ++i) {
      const double surprise = surprise_of(signals[i], centred) - looks;
      greatest = std::max(
          greatest, late && i >= kSignalsOfBeingChanged ? std::min(surprise, kDoubt) : surprise);
    }
  }
  return greatest;
}

}  // namespace assay
