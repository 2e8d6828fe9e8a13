#include "assay/scan/identity/term_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "assay/base/parallel.h"
#include "assay/base/random.h"
#include "assay/stats/centring.h"

namespace assay {
namespace {

constexpr size_t kTermsInABlock = 64;
// Up to this many terms, all of them are fitted together.
constexpr size_t kTermsInOneBlock = 160;

// Centred and of length one, or all zero. An empty cell stands at the mean.
struct UnitColumn {
  std::vector<double> cells{};
  double length = 0;  // Before scaling.
  size_t empty = 0;
  double with_target = 0;
};

UnitColumn unit_column(std::span<const double> column, std::span<const size_t> rows) {
  UnitColumn unit{.cells = std::vector<double>(rows.size())};
  double sum = 0;
  for (const size_t row : rows) {
    unit.empty += std::isnan(column[row]) ? 1 : 0;
    sum += std::isnan(column[row]) ? 0 : column[row];
  }
  const double mean = sum / static_cast<double>(std::max<size_t>(rows.size() - unit.empty, 1));
  std::ranges::transform(rows, unit.cells.begin(),
                         [&](size_t row) { return std::isnan(column[row]) ? mean : column[row]; });
  subtract_mean(unit.cells);
  unit.length = std::sqrt(dot_product(unit.cells, unit.cells));
  if (!std::isnormal(unit.length)) return {std::vector<double>(rows.size()), 0, unit.empty};
  const double scale = 1 / unit.length;
  for (double& cell : unit.cells) cell *= scale;
  return unit;
}

// Forward selection, until a few steps in a row gain no more than the best of so many noises would.
std::vector<size_t> select_forward(std::span<const UnitColumn> units,
                                   std::span<const size_t> seeds) {
  constexpr size_t kMostSteps = 48;
  constexpr size_t kMostIdleSteps = 3;
  constexpr double kSquaredScoreOfBestNoise = 15;
  const size_t rows = units.front().cells.size();
  // Of each term's part that the chosen ones do not span.
  std::vector<double> squared_length(units.size(), 1);
  std::vector<double> with_target(units.size());
  std::ranges::transform(units, with_target.begin(), &UnitColumn::with_target);
  const auto gain = [&](size_t i) {
    return squared_length[i] > 1e-12 ? with_target[i] * with_target[i] / squared_length[i] : 0;
  };
  std::vector<size_t> all(units.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<size_t> chosen;
  std::vector<std::vector<double>> basis;
  double left = 1;
  size_t idle = 0;
  for (size_t step = 0; step < std::min(kMostSteps, rows / 3) && idle < kMostIdleSteps; ++step) {
    const bool is_seed = step < seeds.size();
    const size_t next = is_seed ? seeds[step] : *std::ranges::max_element(all, {}, gain);
    if (gain(next) == 0 || left < 1e-14) continue;
    const bool telling = gain(next) * static_cast<double>(rows) > kSquaredScoreOfBestNoise * left;
    idle = is_seed || telling ? 0 : idle + 1;
    std::vector<double> fresh = units[next].cells;
    for (const auto& old : basis) subtract_multiple(fresh, dot_product(fresh, old), old);
    const double scale = 1 / std::sqrt(dot_product(fresh, fresh));
    for (double& cell : fresh) cell *= scale;
    const double explained = with_target[next] * scale;
    left -= explained * explained;
    for (size_t i = 0; i < units.size(); ++i) {
      const double along = dot_product(units[i].cells, fresh);
      squared_length[i] -= along * along;
      with_target[i] -= along * explained;
    }
    squared_length[next] = 0;
    basis.push_back(std::move(fresh));
    chosen.push_back(next);
  }
  return chosen;
}

struct TermPair {
  std::vector<size_t> terms{};
  double gain = 0.25;  // The R squared that the weaker term adds; any less is not worth a try.

  // From the correlations of the two terms with the target and with each other.
  void offer(size_t a, size_t b, double with_a, double with_b, double between) {
    const double apart = 1 - between * between;
    if (apart < 1e-14) return;
    const double both = (with_a * with_a + with_b * with_b - 2 * with_a * with_b * between) / apart;
    const double added = both - std::max(with_a * with_a, with_b * with_b);
    if (added > gain) *this = {{a, b}, added};
  }
};

// Two terms that make up the target are parallel once it is taken out of both, so they lie side by
// side when sorted by their shadows on any one direction.
std::vector<size_t> find_parallel_pair(std::span<const UnitColumn> units,
                                       const UnitColumn& target) {
  constexpr size_t kNeighbours = 6;
  Random random(0, "identity direction");
  std::vector<double> direction(target.cells.size());
  for (double& part : direction) part = random.uniform() - 0.5;
  subtract_multiple(direction, dot_product(direction, target.cells), target.cells);
  std::vector<std::pair<double, size_t>> shadows;
  for (size_t i = 0; i < units.size(); ++i) {
    const double rest = 1 - units[i].with_target * units[i].with_target;
    if (units[i].length == 0 || rest <= 0) continue;
    shadows.emplace_back(std::abs(dot_product(units[i].cells, direction)) / std::sqrt(rest), i);
  }
  std::ranges::sort(shadows);
  TermPair best;
  for (size_t i = 0; i < shadows.size(); ++i) {
    for (size_t j = i + 1; j < std::min(shadows.size(), i + 1 + kNeighbours); ++j) {
      const UnitColumn& a = units[shadows[i].second];
      const UnitColumn& b = units[shadows[j].second];
      best.offer(shadows[i].second, shadows[j].second, a.with_target, b.with_target,
                 dot_product(a.cells, b.cells));
    }
  }
  return best.terms;
}

void offer_where_filled(const TermSample& sample, std::span<const size_t> rows, size_t a, size_t b,
                        TermPair& best) {
  constexpr size_t kEnoughRows = 48;
  std::array<std::array<double, kEnoughRows>, 3> cells{};
  size_t count = 0;
  for (const size_t row : rows) {
    if (std::isnan(sample.terms[a][row] + sample.terms[b][row])) continue;
    cells[0][count] = sample.terms[a][row];
    cells[1][count] = sample.terms[b][row];
    cells[2][count] = sample.target[row];
    if (++count == kEnoughRows) break;
  }
  if (2 * count < kEnoughRows) return;
  const auto filled = [&](size_t i) { return std::span(cells[i]).first(count); };
  std::array<double, 3> lengths{};
  for (size_t i = 0; i < cells.size(); ++i) {
    subtract_mean(filled(i));
    lengths[i] = std::sqrt(dot_product(filled(i), filled(i)));
    if (lengths[i] == 0) return;
  }
  const auto correlation = [&](size_t i, size_t j) {
    return dot_product(filled(i), filled(j)) / (lengths[i] * lengths[j]);
  };
  best.offer(a, b, correlation(0, 2), correlation(1, 2), correlation(0, 1));
}

// A mean in place of an empty cell ruins the difference of two large columns.
std::vector<size_t> find_pair_with_gaps(const TermSample& sample, std::span<const size_t> rows,
                                        std::span<const UnitColumn> units,
                                        std::span<const size_t> widest) {
  constexpr size_t kNeighbours = 4;
  TermPair best{.gain = 0.5};
  const auto offer = [&](size_t a, size_t b) {
    if (units[a].empty + units[b].empty > 0) offer_where_filled(sample, rows, a, b, best);
  };
  for (size_t i = 0; i < widest.size(); ++i) {
    for (size_t j = 0; j < i; ++j) offer(widest[i], widest[j]);
  }
  for (size_t a = 0; a < units.size(); ++a) {
    for (size_t b = a + 1; b < std::min(units.size(), a + 1 + kNeighbours); ++b) offer(a, b);
  }
  return best.terms;
}

void append_new_terms(std::vector<size_t>& pool, std::span<const size_t> more) {
  for (const size_t term : more) {
    if (std::ranges::find(pool, term) == pool.end()) pool.push_back(term);
  }
}

// The widest columns, and overlapping stretches of neighbours.
std::vector<std::vector<size_t>> blocks_of_terms(std::span<const UnitColumn> units, size_t rows) {
  const size_t size = std::clamp<size_t>(
      rows / 2, 2, units.size() <= kTermsInOneBlock ? kTermsInOneBlock : kTermsInABlock);
  std::vector<size_t> widest(units.size());
  std::iota(widest.begin(), widest.end(), 0);
  std::ranges::stable_sort(widest, std::greater(), [&](size_t i) { return units[i].length; });
  widest.resize(std::min(size, widest.size()));
  std::vector<std::vector<size_t>> blocks = {widest};
  for (size_t start = 0; size < units.size() && start < units.size(); start += size - size / 4) {
    std::vector<size_t>& block = blocks.emplace_back(std::min(size, units.size() - start));
    std::iota(block.begin(), block.end(), start);
  }
  for (std::vector<size_t>& block : blocks) {
    std::ranges::stable_sort(block, {}, [&](size_t i) { return units[i].empty; });
  }
  return blocks;
}

}  // namespace

LinearFit search_terms(const TermSample& sample, std::span<const size_t> rows,
                       std::span<const size_t> seeds) {
  const UnitColumn target = unit_column(sample.target, rows);
  if (target.length == 0) return {};
  std::vector<UnitColumn> units(sample.terms.size());
  parallel_for(units.size(), [&](size_t i) {
    units[i] = unit_column(sample.terms[i], rows);
    units[i].with_target = dot_product(units[i].cells, target.cells);
  });
  const std::vector<std::vector<size_t>> blocks = blocks_of_terms(units, rows.size());

  std::vector<size_t> pool(seeds.begin(), seeds.end());
  append_new_terms(pool, find_pair_with_gaps(sample, rows, units, blocks.front()));
  append_new_terms(pool, find_parallel_pair(units, target));
  append_new_terms(pool, select_forward(units, pool));
  LinearFit best = fit_needed_terms(sample, pool, rows);
  if (best.unexplained < 1e-14) return best;

  std::vector<LinearFit> of_block(blocks.size());
  parallel_for(blocks.size(), [&](size_t i) {
    std::vector<size_t> terms = best.terms;
    append_new_terms(terms, blocks[i]);
    of_block[i] =
        fit_needed_terms(sample, terms, rows.first(std::min(rows.size(), 3 * terms.size() + 16)));
  });
  const LinearFit& closest = *std::ranges::min_element(of_block, {}, &LinearFit::unexplained);
  if (closest.unexplained > 0.75 * best.unexplained) return best;
  pool = closest.terms;
  append_new_terms(pool, best.terms);
  LinearFit wider = fit_needed_terms(sample, pool, rows);
  if (wider.unexplained < best.unexplained) return wider;
  return best;
}

}  // namespace assay
