#include "assay/code/flow/rows.h"

#include <algorithm>
#include <array>

#include "assay/base/random.h"

namespace assay::code {
namespace {

// Past these, which only generated code reaches, the rows count as a new source.
constexpr size_t kMostPieces = 64;
constexpr size_t kMostSides = 64;

bool is_drawn(const Cut& cut) {
  return cut.kind == Cut::Kind::kDrawn || cut.kind == Cut::Kind::kFold;
}

// A negative bound counts from the end of rows that are taken to be very many.
std::optional<double> position_of(const Bound& bound, bool is_stop) {
  constexpr double kEnd = 1e15;
  if (bound.print == 0) return is_stop ? kEnd : 0;
  if (!bound.value) return std::nullopt;
  return *bound.value < 0 ? kEnd + *bound.value : *bound.value;
}

Relation relate_slices(const Cut& first, const Cut& second) {
  if (first.subject != second.subject) return Relation::kUnknown;
  const auto ends_before = [](const Cut& early, const Cut& late) {
    return early.stop.print != 0 && early.stop.print == late.start.print;
  };
  if (ends_before(first, second) || ends_before(second, first)) return Relation::kDisjoint;
  if (first.start.print == second.start.print || first.stop.print == second.stop.print) {
    return Relation::kOverlap;
  }
  const auto starts_within = [](const Cut& late, const Cut& early) {
    if (late.start.share && early.stop.share && early.start.print == 0) {
      constexpr double kRounding = 1e-9;
      return *late.start.share + kRounding < *early.stop.share;
    }
    const auto start = position_of(late.start, false);
    const auto from = position_of(early.start, false);
    const auto to = position_of(early.stop, true);
    // Where one counts from the start and the other from the end, the length decides.
    const bool comparable = late.start.value.value_or(0) * early.stop.value.value_or(0) > 0;
    return start && from && to && comparable && *from <= *start && *start < *to;
  };
  const bool shared = starts_within(first, second) || starts_within(second, first);
  return shared ? Relation::kOverlap : Relation::kUnknown;
}

// `year <= 2022` and `year >= 2022` share a year.
Relation relate_thresholds(Side first, Side second) {
  if (first.side == second.side) return Relation::kOverlap;
  const Cut& below = *(first.side == 0 ? first : second).cut;
  const Cut& above = *(first.side == 0 ? second : first).cut;
  const bool share =
      above.stop.value < below.stop.value ||
      (above.stop.value == below.stop.value && below.takes_equal && !above.takes_equal);
  return share ? Relation::kOverlap : Relation::kUnknown;
}

// Of sides of two different cuts.
Relation relate_sides(Side first, Side second, Filters filters) {
  const Cut& one = *first.cut;
  const Cut& other = *second.cut;
  if (one.kind == Cut::Kind::kFold && other.kind == Cut::Kind::kFold) return Relation::kUnknown;
  if (one.kind == Cut::Kind::kOpaque) return Relation::kUnknown;
  if (is_drawn(one) && is_drawn(other) && !one.shuffled && !other.shuffled) {
    return first.side == second.side ? Relation::kOverlap : Relation::kUnknown;
  }
  const auto is_random = [](const Cut& cut) { return is_drawn(cut) && cut.shuffled; };
  if (is_random(other) || (is_random(one) && other.kind != Cut::Kind::kOpaque)) {
    return Relation::kOverlap;
  }
  if (one.kind == Cut::Kind::kSlice && other.kind == Cut::Kind::kSlice) {
    return first.side + second.side == 0 ? relate_slices(one, other) : Relation::kUnknown;
  }
  if (one.kind == Cut::Kind::kFilter && other.kind == Cut::Kind::kFilter &&
      one.subject == other.subject && one.stop.value && other.stop.value) {
    return relate_thresholds(first, second);
  }
  const bool independent = filters == Filters::kAreIndependent && one.kind == Cut::Kind::kFilter &&
                           one.subject != other.subject &&
                           (!one.ordered || (other.kind == Cut::Kind::kFilter && !other.ordered));
  return independent ? Relation::kOverlap : Relation::kUnknown;
}

Relation relate_pieces(const Piece& learned, const Piece& tried, Filters filters) {
  if (learned.source != tried.source) return Relation::kDisjoint;
  Relation relation = Relation::kOverlap;
  for (const Side first : learned.sides) {
    if (tried.has(first)) continue;
    if (first.cut->across_sources && (filters == Filters::kMayBeSplits || first.cut->ordered)) {
      relation = std::min(relation, Relation::kUnknown);
    }
    for (const Side second : tried.sides) {
      if (first.cut == second.cut) return Relation::kDisjoint;
      if (!learned.has(second)) relation = std::min(relation, relate_sides(first, second, filters));
    }
  }
  return relation;
}

}  // namespace

Print mix(Print first, Print second) { return mix_bits(mix_bits(first + 1) + second); }

Print print_of(std::string_view text) { return Random(0, text).next(); }

Print print_of(Rows rows) {
  Print print = 0;
  for (const Piece& piece : *rows) {
    print = mix(print, piece.source);
    for (const Side side : piece.sides) print = mix(print, mix(side.cut->id, side.side));
  }
  return print;
}

bool Piece::has(Side side) const { return std::ranges::count(sides, side) != 0; }

Rows RowSets::source(Print print, Variation varies) {
  if (varies.ever()) varying_sources_[print] = varies;
  return of({{print}});
}

Rows RowSets::of(std::vector<Piece> pieces) {
  const auto is_deep = [](const Piece& piece) { return piece.sides.size() > kMostSides; };
  if (pieces.empty() || pieces.size() > kMostPieces || std::ranges::any_of(pieces, is_deep)) {
    pieces = {{mix(sets_.size(), 0)}};
  }
  return &*sets_.insert(std::move(pieces)).first;
}

Rows RowSets::narrow(Rows rows, Side side) {
  std::vector<Piece> pieces;
  for (Piece piece : *rows) {
    const auto taken = std::ranges::find(piece.sides, side.cut, &Side::cut);
    if (taken == piece.sides.end()) {
      piece.sides.push_back(side);
    } else if (*taken != side) {
      continue;
    }
    pieces.push_back(std::move(piece));
  }
  return of(std::move(pieces));
}

Rows RowSets::chain(Rows first, Rows second) {
  std::vector<Piece> pieces = *first;
  for (const Piece& piece : *second) {
    if (std::ranges::count(pieces, piece) == 0) pieces.push_back(piece);
  }
  return of(std::move(pieces));
}

const Cut* RowSets::cut(Print key, const Cut& description) {
  const auto [entry, is_new] = cuts_by_key_.try_emplace(key);
  if (is_new) {
    cuts_.push_back(description);
    cuts_.back().id = static_cast<uint32_t>(cuts_.size());
    entry->second = &cuts_.back();
  }
  entry->second->varies |= description.varies;
  entry->second->site = description.site;
  entry->second->shuffled_at = description.shuffled_at;
  return entry->second;
}

Relation relate(Rows learned, Rows tried, Filters filters) {
  Relation relation = Relation::kDisjoint;
  for (const Piece& first : *learned) {
    for (const Piece& second : *tried) {
      relation = std::max(relation, relate_pieces(first, second, filters));
    }
  }
  return relation;
}

bool covers(Rows outer, Rows inner) {
  return std::ranges::all_of(*inner, [&](const Piece& small) {
    return std::ranges::any_of(*outer, [&](const Piece& large) {
      return large.source == small.source &&
             std::ranges::all_of(large.sides, [&](Side side) { return small.has(side); });
    });
  });
}

bool has_side(Rows rows, Side side) {
  return std::ranges::any_of(*rows, [&](const Piece& piece) { return piece.has(side); });
}

bool RowSets::vary(Rows rows, bool by_filters_too) const {
  const auto is_live = [](Variation variation) { return variation || variation.is_pending(); };
  return std::ranges::any_of(*rows, [&](const Piece& piece) {
    const auto source = varying_sources_.find(piece.source);
    return (source != varying_sources_.end() && is_live(source->second)) ||
           std::ranges::any_of(piece.sides, [&](Side side) {
             return is_live(side.cut->varies) &&
                    (by_filters_too || side.cut->kind != Cut::Kind::kFilter);
           });
  });
}

const Cut* split_between(Rows fitted, Rows tried) {
  const std::vector<Side> apart = sides_apart(tried, fitted);
  for (const Side side : apart) {
    const auto takes_other_side = [&](int other) { return has_side(fitted, {side.cut, other}); };
    if (std::ranges::any_of(std::array{0, 1, 2}, takes_other_side)) return side.cut;
  }
  const auto first = std::ranges::find_if(apart, &Side::is_followed);
  return first == apart.end() ? nullptr : first->cut;
}

std::vector<Side> sides_apart(Rows rows, Rows other) {
  std::vector<Side> apart;
  for (const Piece& piece : *rows) {
    for (const Side side : piece.sides) {
      if (!has_side(other, side) && std::ranges::count(apart, side) == 0) apart.push_back(side);
    }
  }
  return apart;
}

}  // namespace assay::code
