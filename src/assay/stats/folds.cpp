#include "assay/stats/folds.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "assay/base/random.h"
#include "assay/stats/row_groups.h"

namespace assay {
namespace {

class PeriodRuns {
 public:
  PeriodRuns(std::span<const ClassCounts> periods, const FoldMinimums& minimums)
      : before_(periods.size() + 1), minimums_(minimums) {
    for (size_t i = 0; i < periods.size(); ++i) {
      before_[i + 1] = {before_[i].negatives + periods[i].negatives,
                        before_[i].positives + periods[i].positives};
    }
  }

  bool is_enough(size_t begin, size_t end) const {
    return minimums_.met_by({before_[end].negatives - before_[begin].negatives,
                             before_[end].positives - before_[begin].positives});
  }

  // [k] is the latest edge that leaves k sufficient blocks after it, for every k there can be.
  std::vector<size_t> latest_edges() const {
    std::vector<size_t> edges = {before_.size() - 1};
    for (size_t begin = edges.back(); begin-- > 0;) {
      if (is_enough(begin, edges.back())) edges.push_back(begin);
    }
    return edges;
  }

 private:
  std::vector<ClassCounts> before_;
  FoldMinimums minimums_;
};

// Halves round to even, as in NumPy, so that a cut can be reproduced there.
std::vector<size_t> even_edges(size_t periods, size_t blocks) {
  std::vector<size_t> edges;
  for (size_t block = 0; block <= blocks; ++block) {
    const size_t floor = block * periods / blocks;
    const size_t twice_rest = 2 * (block * periods % blocks);
    const bool up = twice_rest > blocks || (twice_rest == blocks && floor % 2 == 1);
    edges.push_back(up ? floor + 1 : floor);
  }
  return edges;
}

}  // namespace

std::vector<size_t> cut_periods(std::span<const ClassCounts> periods, size_t most_folds,
                                size_t fewest_folds, const FoldMinimums& minimums) {
  const PeriodRuns runs(periods, minimums);
  const std::vector<size_t> latest = runs.latest_edges();
  const size_t blocks = std::min(most_folds + 1, latest.size() - 1);
  if (blocks == 0) return {};

  const auto too_small = [&](size_t begin, size_t end) { return !runs.is_enough(begin, end); };
  for (size_t even_blocks = blocks; even_blocks > fewest_folds; --even_blocks) {
    std::vector<size_t> edges = even_edges(periods.size(), even_blocks);
    if (std::ranges::adjacent_find(edges, too_small) == edges.end()) return edges;
  }

  std::vector<size_t> edges = even_edges(periods.size(), blocks);
  for (size_t block = 1; block < blocks; ++block) {
    edges[block] = std::clamp(edges[block], edges[block - 1], latest[blocks - block]);
    while (too_small(edges[block - 1], edges[block])) ++edges[block];
  }
  return edges;
}

std::vector<uint8_t> deal_groups(std::span<const uint32_t> group_of, size_t groups,
                                 std::span<const uint8_t> classes, size_t parts, uint64_t seed) {
  constexpr size_t kClasses = 256;
  std::array<double, kClasses> totals{};
  for (const uint8_t label : classes) ++totals.at(label);
  const RowGroups by_group = group_rows(group_of, groups);
  std::vector<uint8_t> grouped(classes.size());
  std::ranges::transform(by_group.rows, grouped.begin(),
                         [&](uint32_t row) { return classes[row]; });

  // Large groups go first, so that small ones can even out the parts.
  std::vector<uint32_t> order(groups);
  std::iota(order.begin(), order.end(), 0);
  Random(seed, "deal").shuffle(std::span(order));
  const auto size_of = [&](uint32_t group) { return by_group.size_of(group); };
  if (!std::ranges::is_sorted(order, std::greater(), size_of)) {
    std::ranges::stable_sort(order, std::greater(), size_of);
  }

  // A group goes where the inner product of class shares is least: to the part that has least of
  // what it brings.
  std::vector<std::array<double, kClasses>> shares(parts);
  std::vector<size_t> rows(parts);
  std::vector<std::pair<double, size_t>> overlaps(parts);
  std::vector<uint8_t> part_of(groups);
  for (const uint32_t group : order) {
    const std::span members = std::span(grouped).subspan(by_group.starts[group], size_of(group));
    // The order of the rows must not decide how the sums round.
    std::ranges::sort(members);
    for (size_t part = 0; part < parts; ++part) {
      overlaps[part] = {0, rows[part]};
      for (const uint8_t label : members) overlaps[part].first += shares[part].at(label);
    }
    const auto part = static_cast<uint8_t>(std::ranges::min_element(overlaps) - overlaps.begin());
    for (const uint8_t label : members) {
      shares[part].at(label) += 1 / (totals.at(label) * totals.at(label));
    }
    rows[part] += members.size();
    part_of[group] = part;
  }
  return part_of;
}

}  // namespace assay
