#include "assay/scan/overlap/unripe_label.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "assay/base/parallel.h"
#include "assay/base/random.h"
#include "assay/scan/overlap/label_series.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr size_t kLongestLabelLag = 1000;

// One way for a feature to hold a label: as the target's cell, or as 0 and 1 for its class.
class LabelSpelling {
 public:
  LabelSpelling(const Scan& scan, const Column& column, bool as_class)
      : column_(&column), target_(&scan.target()) {
    if (as_class) classes_ = scan.data.target.classes;
    const std::span<const std::string> levels = target_->levels();
    for (const std::string& level : column.levels()) {
      const auto same = std::ranges::lower_bound(levels, level);
      code_of_level_.push_back(same != levels.end() && *same == level ? same - levels.begin() : -1);
    }
  }

  static std::vector<LabelSpelling> all_for(const Scan& scan, const Column& column) {
    std::vector<LabelSpelling> spellings;
    if (column.is_text() == scan.target().is_text() &&
        column.levels().size() <= scan.target().levels().size() + 2) {
      spellings.emplace_back(scan, column, false);
    }
    if (!column.is_text() && scan.data.target.kind != TargetKind::kNumeric) {
      spellings.emplace_back(scan, column, true);
    }
    return spellings;
  }

  bool is_empty(Row row) const { return column_->is_missing(row); }

  // Whether the feature's cell in `row` is the label of `source`.
  bool holds(Row row, Row source) const {
    if (!classes_.empty()) return column_->values()[row] == classes_[source];
    if (column_->is_text())
      return code_of_level_[column_->codes()[row]] == target_->codes()[source];
    // One of the two may have been a float32.
    const double label = target_->values()[source];
    const double miss = std::abs(column_->values()[row] - label);
    return miss == 0 || (target_->type() == ColumnType::kReal && miss <= 2e-7 * std::abs(label));
  }

 private:
  const Column* column_;
  const Column* target_;
  std::span<const int32_t> classes_;
  std::vector<ptrdiff_t> code_of_level_;
};

// A place in an entity's rows.
struct TimelinePlace {
  std::span<const Row> rows;
  size_t at;
};

// Only a row whose label differs from the one before tells one lag from the next.
class LabelLags {
 public:
  LabelLags(const Scan& scan, const Timelines& timelines, const Periods& periods,
            const Horizon& horizon)
      : timelines_(&timelines),
        periods_(&periods),
        known_at_(horizon.known_at),
        labels_(scan.probe.outcomes().codes),
        by_period_(steps_by_period(timelines, periods)) {
    const std::vector<double> labels(labels_.begin(), labels_.end());
    period_decides_ = period_decides_label(periods, labels);
    sample_changes(scan.settings.seed);
    constexpr size_t kProbesALag = 32;
    for (size_t lag = 1; lag <= kLongestLabelLag; ++lag) {
      std::vector<TimelinePlace> probes;
      for (const TimelinePlace& change : changes_) {
        if (probes.size() == kProbesALag) break;
        if (is_unripe(change, lag)) probes.push_back(change);
      }
      if (probes.empty()) break;
      probes_.push_back(std::move(probes));
    }
  }

  size_t longest() const { return probes_.size(); }

  bool passes_screen(const LabelSpelling& spelling, size_t lag) const {
    constexpr size_t kMostMisses = 3;
    size_t hits = 0;
    size_t misses = 0;
    for (const auto& [rows, at] : probes_[lag - 1]) {
      if (spelling.is_empty(rows[at + lag])) continue;
      ++(spelling.holds(rows[at + lag], rows[at]) ? hits : misses);
      if (misses > kMostMisses) return false;
    }
    return hits > 4 * misses;
  }

  std::optional<UnripeLabel> verify(const LabelSpelling& spelling, size_t lag,
                                    double needed) const {
    UnripeLabel found{.lag = lag};
    size_t followed = 0;
    std::unordered_set<int32_t> periods_followed;
    for (size_t entity = 0; entity < timelines_->count(); ++entity) {
      const std::span<const Row> rows = timelines_->of(entity);
      for (size_t at = 0; at + lag < rows.size(); ++at) {
        if (!is_unripe({rows, at}, lag) || spelling.is_empty(rows[at + lag])) continue;
        const bool holds = spelling.holds(rows[at + lag], rows[at]);
        ++(holds ? found.rows : found.exceptions);
        if (!holds || at == 0 || labels_[rows[at]] == labels_[rows[at - 1]]) continue;
        ++followed;
        if (period_decides_) periods_followed.insert(periods_->order.codes[rows[at]]);
      }
    }
    if (100 * found.exceptions > followed) return std::nullopt;
    const size_t trials = period_decides_ ? periods_followed.size() : followed;
    // Following a change is no better than a coin toss for a feature that cannot see it.
    if (binomial_surprise(trials, trials + found.exceptions, 0.5) < needed) return std::nullopt;
    return repeats_earlier_label() ? std::nullopt : std::optional(found);
  }

 private:
  void sample_changes(uint64_t seed) {
    constexpr size_t kSampledChanges = 4096;
    Random random(seed, "label changes");
    uint32_t seen = 0;
    for (size_t entity = 0; entity < timelines_->count(); ++entity) {
      const std::span<const Row> rows = timelines_->of(entity);
      for (size_t at = 1; at + 1 < rows.size(); ++at) {
        if (labels_[rows[at]] == labels_[rows[at - 1]]) continue;
        if (++seen <= kSampledChanges) {
          changes_.push_back({rows, at});
        } else if (const uint32_t place = random.below(seen); place < kSampledChanges) {
          changes_[place] = {rows, at};
        }
      }
    }
    random.shuffle(std::span(changes_));
  }

  // Whether the label at `source` is surely not known `lag` rows later.
  bool is_unripe(const TimelinePlace& source, size_t lag) const {
    const auto& [rows, at] = source;
    if (at + lag >= rows.size()) return false;
    const std::span<const int32_t> period_of = periods_->order.codes;
    // Across a gap, a lag in rows and a lag in periods are different labels.
    const auto periods_apart = static_cast<size_t>(period_of[rows[at + lag]] - period_of[rows[at]]);
    if (by_period_ && periods_apart > lag) return false;
    const std::span<const double> times = periods_->axis.values();
    const double now = times[rows[at + lag]];
    // A month after the last working day of one month may be days past that of the next.
    const double grace = (now - times[rows[at + lag - 1]]) / 7;
    return std::isfinite(known_at_[rows[at]]) && known_at_[rows[at]] > now + grace;
  }

  // Labels that go round a fixed cycle can be told from the calendar.
  bool repeats_earlier_label() const {
    constexpr size_t kFewestCompared = 16;
    for (size_t cycle = 2; cycle <= kLongestLabelLag; ++cycle) {
      size_t compared = 0;
      const bool repeats = std::ranges::all_of(changes_, [&](const TimelinePlace& change) {
        if (change.at < cycle + 1) return true;
        ++compared;
        const auto label = [&](size_t back) { return labels_[change.rows[change.at - back]]; };
        return label(0) == label(cycle) && label(1) == label(cycle + 1);
      });
      if (repeats) return compared >= kFewestCompared && 4 * compared >= changes_.size();
    }
    return false;
  }

  const Timelines* timelines_;
  const Periods* periods_;
  std::span<const double> known_at_;
  std::span<const int32_t> labels_;
  bool by_period_;
  bool period_decides_ = false;
  std::vector<TimelinePlace> changes_;
  std::vector<std::vector<TimelinePlace>> probes_;  // By lag, from one.
};

std::optional<UnripeLabel> examine_lags(const Scan& scan, const LabelLags& lags,
                                        const Feature& feature) {
  constexpr double kFalseProofsPerScan = 1e-5;
  if (!feature.facts.varies || feature.giveaway == Giveaway::kRecoding) return std::nullopt;
  const double needed =
      surprise_needed(2 * scan.suspects.size() * lags.longest(), kFalseProofsPerScan);
  for (const LabelSpelling& spelling : LabelSpelling::all_for(scan, *feature.column)) {
    for (size_t lag = 1; lag <= lags.longest(); ++lag) {
      if (!lags.passes_screen(spelling, lag)) continue;
      if (auto found = lags.verify(spelling, lag, needed)) {
        found->feature = &feature;
        return found;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<UnripeLabel> find_unripe_labels(const Scan& scan, const Timelines& timelines,
                                            const Periods& periods, const Horizon& horizon) {
  const LabelLags lags(scan, timelines, periods, horizon);
  std::vector<std::optional<UnripeLabel>> by_feature(scan.suspects.size());
  parallel_for(by_feature.size(),
               [&](size_t i) { by_feature[i] = examine_lags(scan, lags, *scan.suspects[i]); });
  std::vector<UnripeLabel> found;
  for (const std::optional<UnripeLabel>& one : by_feature) {
    if (one) found.push_back(*one);
  }
  return found;
}

}  // namespace assay
