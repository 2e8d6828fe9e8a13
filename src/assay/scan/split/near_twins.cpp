#include "assay/scan/split/near_twins.h"

#include <array>
#include <bit>
#include <unordered_map>

#include "assay/base/parallel.h"
#include "assay/base/sort.h"
#include "assay/scan/wording.h"
#include "assay/stats/quantile.h"

namespace assay {
namespace {

constexpr size_t kProbesAPart = 2000;
constexpr size_t kBands = 6;
constexpr size_t kLongestBand = 48;
constexpr size_t kCandidatesOfACrowd = 24;
// As shares of a column's spread, which is its standard deviation if it is normal.
constexpr double kCloseEnough = 0.03;
constexpr double kNeighbourly = 4 * kCloseEnough;
constexpr double kGridStep = 0.4;

// A column on a grid so coarse that close values nearly always fall in one step of it.
struct GridColumn {
  const Column* column = nullptr;
  double spread = 0;     // Zero: only equal cells are close.
  double collision = 1;  // The chance that two rows have one key.
  double closeness = 1;  // The chance that their cells are close.

  // Between two cells that differ, in spreads. NaN or infinite where that means nothing.
  double distance(Row first, Row second) const {
    if (spread == 0) return INFINITY;
    return std::abs(column->values()[first] - column->values()[second]) / spread;
  }

  uint64_t key(Row row, size_t band) const {
    if (spread == 0) return column->cell_key(row);
    // Each band shifts the grid, so that no value is on an edge in all of them.
    const double steps = column->values()[row] * (1 / (kGridStep * spread)) +
                         (static_cast<double>(band) + 0.5) / kBands;
    constexpr double kRoundsToWhole = 0x1.8p52;
    return std::isnan(steps) ? 1 : std::bit_cast<uint64_t>(steps + kRoundsToWhole);
  }
};

size_t count_close_pairs(std::span<const double> sorted, double tolerance) {
  size_t pairs = 0;
  for (size_t high = 0, low = 0; high < sorted.size(); ++high) {
    while (sorted[high] - sorted[low] > tolerance) ++low;
    pairs += high - low;
  }
  return pairs;
}

GridColumn lay_on_grid(const Column& column, std::span<const Row> sample) {
  GridColumn grid{&column};
  std::vector<double> values;
  if (column.type() == ColumnType::kReal || column.type() == ColumnType::kInteger) {
    for (const Row row : sample) {
      if (std::isfinite(column.values()[row])) values.push_back(column.values()[row]);
    }
    sort_values(values);
    if (!values.empty()) grid.spread = (quantile(values, 0.9) - quantile(values, 0.1)) / 2.56;
  }
  std::vector<uint64_t> keys(sample.size());
  std::ranges::transform(sample, keys.begin(), [&](Row row) { return grid.key(row, 0); });
  grid.collision = collision_rate(std::move(keys));
  grid.closeness = grid.collision;
  if (grid.spread > 0) {
    const size_t empty = sample.size() - values.size();
    grid.closeness =
        share_of(2 * count_close_pairs(values, kCloseEnough * grid.spread) + empty * empty + 1,
                 sample.size() * (sample.size() - 1) + 1);
  }
  return grid;
}

struct Lookup {
  std::optional<Row> twin{};
  bool has_equal = false;
  bool has_neighbour = false;
  size_t candidates = 0;
};

class NearSearch {
 public:
  NearSearch(const Table& table, const SplitFacts& facts, std::span<const Row> learned,
             std::span<const Row> sample)
      : facts_(&facts),
        learned_(learned),
        grids_(facts.compared.size()),
        most_far_cells_(grids_.size() < 4 ? 0 : std::max<size_t>(grids_.size() / 10, 1)) {
    parallel_for(grids_.size(), [&](size_t i) {
      grids_[i] = lay_on_grid(table.column(facts.compared[i]), sample);
    });
  }

  double expected_per_row() const {
    std::vector<double> rates(grids_.size());
    std::ranges::transform(grids_, rates.begin(), &GridColumn::closeness);
    sort_values(rates);
    auto expected = static_cast<double>(learned_.size());
    // Any of the cells may be a far one, and at worst those are the most telling.
    for (size_t i = 0; i < rates.size(); ++i) {
      expected *= i < most_far_cells_ ? std::min(static_cast<double>(rates.size()), 4.0) : rates[i];
      expected = std::min(expected, 1e300);
    }
    return expected;
  }

  std::vector<Lookup> look_up(std::span<const Row> probes, size_t band) const {
    const std::vector<uint64_t> probe_hashes = hash_band(probes, band);
    std::unordered_map<uint64_t, std::vector<size_t>> waiting;
    // Spares nearly every learned row the map.
    std::vector<bool> may_wait(size_t{1} << 18);
    for (size_t probe = 0; probe < probes.size(); ++probe) {
      waiting[probe_hashes[probe]].push_back(probe);
      may_wait[probe_hashes[probe] >> 46] = true;
    }
    std::vector<Lookup> lookups(probes.size());
    const std::vector<uint64_t> hashes = hash_band(learned_, band);
    for (size_t i = 0; i < hashes.size(); ++i) {
      if (!may_wait[hashes[i] >> 46]) continue;
      const auto bucket = waiting.find(hashes[i]);
      if (bucket == waiting.end()) continue;
      std::erase_if(bucket->second, [&](size_t probe) {
        compare(probes[probe], learned_[i], lookups[probe]);
        return lookups[probe].candidates >= kCandidatesOfACrowd;
      });
    }
    return lookups;
  }

 private:
  // The columns from the band's own start until they single out a row, leaving some out.
  std::vector<uint64_t> hash_band(std::span<const Row> rows, size_t band) const {
    const size_t count = grids_.size();
    const size_t left_out = most_far_cells_ == 0 ? 0 : (count + kBands - 1) / kBands;
    std::vector<uint64_t> hashes(rows.size());
    auto alike = static_cast<double>(learned_.size());
    for (size_t i = 0; i < std::min(count - left_out, kLongestBand) && alike > 0.5; ++i) {
      const GridColumn grid = grids_[(band * count / kBands + i) % count];
      alike *= grid.collision;
      for (size_t at = 0; at < rows.size(); ++at) {
        hashes[at] = extend_hash(hashes[at], grid.key(rows[at], band));
      }
    }
    return hashes;
  }

  // An entity is expected to resemble itself at another time.
  bool is_same_entity_later(Row first, Row second) const {
    const auto& entities = facts_->entities.codes;
    const auto& periods = facts_->periods.codes;
    return !entities.empty() && !periods.empty() && entities[first] == entities[second] &&
           periods[first] != periods[second];
  }

  bool are_near(size_t close_cells, size_t far_cells) const {
    // With few columns, both liberties at once would make strangers twins.
    constexpr size_t kColumnsForBoth = 8;
    return far_cells <= most_far_cells_ &&
           (far_cells == 0 || close_cells == 0 || grids_.size() >= kColumnsForBoth);
  }

  void compare(Row probe, Row candidate, Lookup& lookup) const {
    if (probe == candidate || is_same_entity_later(probe, candidate)) return;
    ++lookup.candidates;
    size_t close = 0;
    size_t neighbourly = 0;
    size_t far = 0;
    for (const GridColumn& grid : grids_) {
      if (grid.column->same_cell(probe, candidate)) continue;
      const double distance = grid.distance(probe, candidate);
      if (distance <= kNeighbourly) {
        ++(distance <= kCloseEnough ? close : neighbourly);
      } else if (++far > most_far_cells_) {
        return;
      }
    }
    if (!are_near(close, neighbourly + far)) {
      lookup.has_neighbour = lookup.has_neighbour || are_near(close + neighbourly, far);
      return;
    }
    const auto& periods = facts_->periods.codes;
    if (close + neighbourly + far == 0 &&
        (periods.empty() || periods[probe] == periods[candidate])) {
      lookup.has_equal = true;
    } else if (!lookup.twin) {
      lookup.twin = candidate;
    }
  }

  const SplitFacts* facts_;
  std::span<const Row> learned_;
  std::vector<GridColumn> grids_;
  size_t most_far_cells_;
};

}  // namespace

NearTwins find_near_twins(const Table& table, const SplitFacts& facts, const PartPair& pair,
                          uint64_t seed) {
  std::vector<Row> probes = sample_of(pair.learned_rows, kProbesAPart, seed);
  const NearSearch search(table, facts, pair.learned_rows, probes);
  NearTwins twins{.count = TwinCount(facts.labels), .expected_per_row = search.expected_per_row()};
  twins.count.learned = probes.size();
  std::ranges::copy(sample_of(pair.held_out_rows, kProbesAPart, seed), std::back_inserter(probes));
  twins.count.held_out = probes.size() - twins.count.learned;

  std::array<std::vector<Lookup>, kBands> by_band;
  parallel_for(kBands, [&](size_t band) { by_band.at(band) = search.look_up(probes, band); });
  for (size_t probe = 0; probe < probes.size(); ++probe) {
    Lookup all;
    for (const std::vector<Lookup>& lookups : by_band) {
      if (!all.twin) all.twin = lookups[probe].twin;
      all.has_equal = all.has_equal || lookups[probe].has_equal;
      all.has_neighbour = all.has_neighbour || lookups[probe].has_neighbour;
      all.candidates = std::max(all.candidates, lookups[probe].candidates);
    }
    if (all.has_neighbour && probe >= twins.count.learned) ++twins.with_neighbour;
    if (!all.twin || all.has_equal) continue;
    if (probe < twins.count.learned) {
      ++twins.count.learned_with_twin;
      continue;
    }
    ++twins.count.held_out_with_twin;
    if (all.candidates >= kCandidatesOfACrowd) continue;
    ++twins.isolated;
    twins.count.compare_labels(probes[probe], *all.twin);
  }
  return twins;
}

}  // namespace assay
