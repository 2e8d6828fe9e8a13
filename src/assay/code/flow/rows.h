#pragma once

// Which rows a value holds: some sources (files, loaders), each narrowed by sides of cuts.

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "assay/code/flow/variation.h"
#include "assay/code/syntax/tree.h"

namespace assay::code {

// Two values that were computed alike from the same inputs have the same print.
using Print = uint64_t;

Print mix(Print first, Print second);
Print print_of(std::string_view text);

struct Bound {
  Print print = 0;  // 0 for an open end.
  std::optional<double> value{};
  std::optional<double> share{};  // Of the rows that come before it.
};

// One way of parting rows.
struct Cut {
  enum class Kind : uint8_t {
    kDrawn,   // By a library's splitter or sampler.
    kFold,    // The same, once for each fold.
    kSlice,   // By position. Side 0 is the slice.
    kFilter,  // By a condition. Side 0 is where it holds.
    kOpaque,  // By code that we do not follow.
  };

  Kind kind;
  const Node* site;
  Print subject = 0;      // What a filter tests, or what a slice is of.
  bool ordered = false;   // A filter by a threshold, which may be a point in time.
  bool shuffled = false;  // Neighbouring rows fall on different sides.
  bool of_missing = false;
  bool takes_equal = false;  // Of a threshold, which is `stop`: equal values are on side 0.
  bool by_group = false;
  bool draws_once = false;  // Folds of which there is one.
  Variation varies{};
  bool across_sources = false;  // It may only part sources that had been put together.
  Bound start{};
  Bound stop{};
  const Node* shuffled_at = nullptr;
  uint32_t id = 0;
};

struct Side {
  const Cut* cut;
  int side;  // Of a split, 0 trains and the others are held out.

  bool is_followed() const { return cut->kind != Cut::Kind::kOpaque; }
  bool operator==(const Side&) const = default;
  auto operator<=>(const Side& other) const {
    return std::pair(cut->id, side) <=> std::pair(other.cut->id, other.side);
  }
};

struct Piece {
  Print source;
  std::vector<Side> sides{};  // In the order in which they were taken.

  auto operator<=>(const Piece&) const = default;
  bool has(Side side) const;
};

// In order. Equal sets have equal addresses.
using Rows = const std::vector<Piece>*;

Print print_of(Rows rows);

class RowSets {
 public:
  Rows source(Print print, Variation varies = {});
  Rows of(std::vector<Piece> pieces);
  Rows narrow(Rows rows, Side side);
  Rows chain(Rows first, Rows second);

  // Whether they are other rows in each turn of a loop that is running.
  bool vary(Rows rows, bool by_filters_too = true) const;

  // The cut that has this key. The first to ask for it describes it, and the last gives its lines.
  const Cut* cut(Print key, const Cut& description);
  uint32_t cut_count() const { return static_cast<uint32_t>(cuts_.size()); }

 private:
  std::set<std::vector<Piece>> sets_;
  std::unordered_map<Print, Variation> varying_sources_;
  std::deque<Cut> cuts_;
  std::unordered_map<Print, Cut*> cuts_by_key_;
};

enum class Relation { kDisjoint, kUnknown, kOverlap };

// Filters on two different columns may be two spellings of one split, or have nothing to do with
// each other.
enum class Filters { kMayBeSplits, kAreIndependent };

Relation relate(Rows learned, Rows tried, Filters filters = Filters::kMayBeSplits);
inline bool overlap(Rows learned, Rows tried) {
  return relate(learned, tried) == Relation::kOverlap;
}

// Whether every row of `inner` is known to be in `outer`.
bool covers(Rows outer, Rows inner);

bool has_side(Rows rows, Side side);

// The cut that parts them, if it was seen.
const Cut* split_between(Rows fitted, Rows tried);

// The sides that `rows` has taken and `other` has not, oldest first.
std::vector<Side> sides_apart(Rows rows, Rows other);

}  // namespace assay::code
