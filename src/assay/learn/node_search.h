#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "assay/base/random.h"
#include "assay/learn/split_search.h"

namespace assay {

struct ListedRow {
  Sums sums;
  Row row;
  float label;  // Only for the grower's caller, and for telling that a node is pure.
};

enum class CutChoice {
  kBest,           // Categories are cut in the order of their bins.
  kBestOrGrouped,  // Categories are also sorted into two groups.
  kRandom,         // One a column, as in Geurts, Ernst and Wehenkel (2006).
};

// Finds the best split of a list of rows among columns drawn at random. It visits only the bins
// that the rows are in, so a node of five rows costs five steps a column.
class NodeSearch {
 public:
  NodeSearch(std::span<const FeatureBlock* const> blocks, size_t columns_tried, CutChoice choice);

  // The result depends on the arguments alone, not on earlier calls.
  TreeSplit best_split(std::span<const ListedRow> rows, Sums total, const SplitSearch& search,
                       Random& random);

 private:
  // Columns that are counted in one pass, so that the updates of one need not wait for each other.
  static constexpr size_t kGroup = 4;
  static constexpr size_t kBins = kMaxValueBins + 1;
  // From here on, a sweep over all bins is cheaper than marking those in use.
  static constexpr size_t kRowsWorthASweep = 96;

  // What a cut does. The bins from `last` + 1 to `next` - 1 hold none of the node's rows.
  struct CutPlace {
    enum class Missing : uint8_t { kLeft, kRight, kUnseen };
    uint8_t column;  // In the group.
    uint8_t last;
    uint8_t next;
    Missing missing;
  };
  struct Tally {
    std::array<Sums, kBins> sums{};
    std::array<uint64_t, kBins / 64> occupied{};
  };
  using Group = std::span<const BinnedColumn* const>;

  template <size_t kColumns, bool kMarksBins>
  void count(Group group, std::span<const ListedRow> rows);
  template <size_t kColumns>
  void gather(Group group, std::span<const ListedRow> rows);
  template <size_t kColumns>
  void read_columns(Group group, std::span<const ListedRow> rows);
  void gather_sums(std::span<const ListedRow> rows);
  void add_all_cuts(size_t member, const BinnedColumn& column, bool marked);
  void add_random_cut(size_t member, size_t rows, Random& random);
  TreeSplit search_group(Group group, std::span<const ListedRow> rows, Sums total,
                         const SplitSearch& search, Random& random);

  std::vector<const BinnedColumn*> columns_;
  std::vector<uint32_t> swaps_;  // Those of the draw, to undo it.
  size_t columns_tried_;
  CutChoice choice_;

  // For the best cuts, the node's sums by bin; for random ones, its rows side by side.
  std::array<Tally, kGroup> tallies_{};
  std::array<std::vector<uint8_t>, kGroup> gathered_;
  std::vector<int32_t> gradients_;
  std::vector<int32_t> hessians_;

  std::array<Sums, 2 * kGroup * kBins + kCutPadding> cuts_{};
  std::array<CutPlace, 2 * kGroup * kBins> places_{};
  size_t cut_count_ = 0;
};

}  // namespace assay
