#include "assay/leakage/permutation_null.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <optional>

#include "assay/base/random.h"
#include "assay/stats/permutation.h"
#include "assay/stats/rounding.h"
#include "assay/stats/row_groups.h"

namespace assay {
namespace {

constexpr size_t kNullDraws = PermutationResult::kDraws;

// Shuffles rows within their groups.
class Shuffler {
 public:
  Shuffler(std::span<const uint32_t> group_of, size_t groups)
      : groups_(group_rows(group_of, groups)) {}

  std::vector<Row> draw_donors(Random random) const {
    RowGroups shuffled = groups_;
    for (size_t group = 0; group < shuffled.count(); ++group) random.shuffle(shuffled.of(group));
    std::vector<Row> donors(groups_.rows.size());
    for (size_t i = 0; i < donors.size(); ++i) donors[groups_.rows[i]] = shuffled.rows[i];
    return donors;
  }

 private:
  RowGroups groups_;
};

// Draws end in any order, but count in draw order, so that threads do not change where it stops.
struct ChannelRun {
  std::string name;
  Shuffler shuffler;
  std::vector<std::optional<double>> ended = std::vector<std::optional<double>>(kNullDraws);
  std::vector<double> counted{};
  bool stopped = false;

  void record(size_t draw, double leakage, double observed, bool may_stop) {
    ended[draw] = leakage;
    while (!stopped && counted.size() < kNullDraws) {
      const std::optional<double> next = ended[counted.size()];
      if (!next) return;
      counted.push_back(*next);
      stopped = may_stop && !can_still_confirm(observed, counted);
    }
  }

  NullChannel conclude(double observed) const {
    const PermutationResult result = judge_draws(observed, counted, stopped);
    // Shuffled columns can cost score, so a column that adds nothing may still beat them.
    NullChannel channel{.name = name,
                        .p_value = round_to(result.p_value, 1e6),
                        .nsl = round_to(result.nsl, 1e3),
                        .stopped_early = counted.size() < kNullDraws,
                        .confirmed = result.confirmed && observed > 0};
    for (const double leakage : counted) channel.draws.push_back(round_to(leakage, 1e6));
    return channel;
  }
};

std::vector<ChannelRun> channels_for(const Dataset& data) {
  std::vector<ChannelRun> channels;
  if (data.entities) {
    channels.push_back({"within_entity", Shuffler(data.entities->ids, data.entities->count)});
  }
  channels.push_back({"all_rows", Shuffler(std::vector<uint32_t>(data.table.rows()), 1)});
  return channels;
}

}  // namespace

double spread_of_refits(const Experiment& experiment, uint64_t seed) {
  const Shuffler shuffler(std::vector<uint32_t>(experiment.data->table.rows()), 1);
  const double deployable = experiment.score(experiment.without_forbidden);
  std::vector<double> leakages(20);
  experiment.refitter.run({
      .stage = "Measuring the luck of a refit",
      .count = leakages.size(),
      .make =
          [&](size_t draw) {
            return Variant{experiment.forbidden,
                           shuffler.draw_donors(Random(seed, "refits", draw))};
          },
      .take =
          [&](size_t draw, const std::vector<float>& margins) {
            leakages[draw] = experiment.score(margins) - deployable;
          },
  });
  const auto draws = static_cast<double>(leakages.size());
  // What noise always costs is no luck, but what it always gains is.
  const double cost = std::min(std::accumulate(leakages.begin(), leakages.end(), 0.0) / draws, 0.0);
  double squares = 0;
  for (const double leakage : leakages) squares += (leakage - cost) * (leakage - cost);
  return std::sqrt(squares / (draws - 1));
}

NullTest run_null(const Experiment& experiment, uint64_t seed, bool all_draws) {
  if (experiment.forbidden.empty()) return {};
  const double deployable = experiment.score(experiment.without_forbidden);
  const double observed = experiment.score(experiment.with_forbidden) - deployable;
  std::vector<ChannelRun> channels = channels_for(*experiment.data);
  const auto channel_of = [&](size_t index) -> ChannelRun& {
    return channels[index % channels.size()];
  };
  std::mutex mutex;
  experiment.refitter.run({
      .stage = "Testing against shuffled columns",
      .count = channels.size() * kNullDraws,
      .make =
          [&](size_t index) {
            const ChannelRun& channel = channel_of(index);
            const Random random(seed, channel.name, index / channels.size());
            return Variant{experiment.forbidden, channel.shuffler.draw_donors(random)};
          },
      .take =
          [&](size_t index, const std::vector<float>& margins) {
            const double leakage = experiment.score(margins) - deployable;
            const std::scoped_lock lock(mutex);
            channel_of(index).record(index / channels.size(), leakage, observed, !all_draws);
          },
      .wanted =
          [&](size_t index) {
            const std::scoped_lock lock(mutex);
            return !channel_of(index).stopped;
          },
  });

  NullTest test;
  for (const ChannelRun& channel : channels) {
    test.channels.push_back(channel.conclude(observed));
    test.confirmed |= test.channels.back().confirmed;
  }
  return test;
}

}  // namespace assay
