#include "assay/leakage/suspects/pair_screen.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/random.h"
#include "assay/base/text.h"
#include "assay/stats/logistic.h"

namespace assay {
namespace {

constexpr int kDuels = 128;  // A duel is one row from each side.
constexpr size_t kJoints = 6;
constexpr size_t kBestOfAJoint = 6;

template <class T>
using ByDuel = std::array<T, kDuels>;
template <class T>
using BySide = std::array<T, 2>;

// A cell as a number that equal cells of any column share.
uint64_t cell_key(const Column& column, Row row) {
  if (!column.is_text()) return mix_bits(std::bit_cast<uint64_t>(column.values()[row] + 0.0));
  return Random(0, column.levels()[column.codes()[row]]).next();
}

// Which side of its middle a cell is on. Zero is the middle of numbers that lie round it.
class Halver {
 public:
  Halver(const View& view, const Sample& sample) : column_(&view.column) {
    const std::span sizes = std::span(view.sizes).first(view.values.count());
    if (sizes.empty()) return;
    if (column_->is_text()) {
      const auto usual = static_cast<size_t>(std::ranges::max_element(sizes) - sizes.begin());
      usual_ = column_->codes()[view.values.first_rows[usual]];
      return;
    }
    const size_t filled = sample.size() - view.sizes.back();
    size_t negative = 0;
    size_t below = 0;
    for (size_t code = 0; code + 1 < sizes.size(); ++code) {
      const double value = column_->values()[view.values.first_rows[code]];
      if (2 * below < filled) middle_ = value;
      below += sizes[code];
      if (value < 0) negative = below;
    }
    if (sizes.size() > 2 && 4 * negative > filled && 4 * negative < 3 * filled) middle_ = 0;
  }

  bool operator()(Row row) const {
    return column_->is_text() ? column_->codes()[row] == usual_ : column_->values()[row] > middle_;
  }

 private:
  const Column* column_;
  int32_t usual_ = 0;
  double middle_ = 0;
};

// What one column brings to every pair that it is in.
struct Duels {
  Duels(const View& view, const Sample& sample, const BySide<ByDuel<Row>>& rows)
      : numeric(!view.column.is_text() && view.values.count() > 2) {
    const Column& column = view.column;
    const Halver is_high(view, sample);
    for (size_t duel = 0; duel < kDuels; ++duel) {
      for (size_t side = 0; side < 2; ++side) {
        const Row row = rows.at(side)[duel];
        keys.at(side)[duel] = column.is_missing(row)
                                  ? std::nanf("")
                                  : static_cast<float>(cell_key(column, row) >> 40);
        highs.at(side).at(duel / 64) |= uint64_t{is_high(row) ? 1U : 0U} << duel % 64;
      }
      if (!numeric) continue;
      const double yes = column.values()[rows[1][duel]];
      const double no = column.values()[rows[0][duel]];
      lead[duel] = static_cast<float>(yes - no);
      const double ratio = yes / no;
      log_lead[duel] = ratio > 0 && std::isfinite(ratio) ? static_cast<float>(portable_log(ratio))
                                                         : std::nanf("");
    }
    const ByDuel<float> zeros{};
    alone = std::abs(net_wins(lead, zeros, 1));
  }

  // How many more duels first - sign * second wins than it loses: 2 AUC - 1, in duels.
  static int net_wins(const ByDuel<float>& first, const ByDuel<float>& second, float sign) {
    int wins = 0;
    for (size_t duel = 0; duel < kDuels; ++duel) {
      const float other = sign * second[duel];
      wins += static_cast<int>(first[duel] > other) - static_cast<int>(first[duel] < other);
    }
    return wins;
  }

  bool numeric;
  int alone = 0;
  ByDuel<float> lead{};  // Of the cell on the yes side over that on the other.
  ByDuel<float> log_lead{};
  BySide<ByDuel<float>> keys{};
  BySide<std::array<uint64_t, kDuels / 64>> highs{};
};

// By Joint: what the pair tells beyond the better of the two.
std::array<int, kJoints> score_pair(const Duels& a, const Duels& b) {
  int equal = 0;
  for (size_t duel = 0; duel < kDuels; ++duel) {
    equal += static_cast<int>(a.keys[1][duel] == b.keys[1][duel]) -
             static_cast<int>(a.keys[0][duel] == b.keys[0][duel]);
  }
  int unlike = 0;
  for (size_t word = 0; word < kDuels / 64; ++word) {
    unlike += std::popcount(a.highs[1].at(word) ^ b.highs[1].at(word)) -
              std::popcount(a.highs[0].at(word) ^ b.highs[0].at(word));
  }
  const int alone = std::max(a.alone, b.alone);
  const auto beyond = [&](const ByDuel<float>& first, const ByDuel<float>& second, float sign) {
    return a.numeric && b.numeric ? 2 * std::abs(Duels::net_wins(first, second, sign)) - alone : 0;
  };
  return {beyond(a.lead, b.lead, 1),
          beyond(a.lead, b.lead, -1),
          beyond(a.log_lead, b.log_lead, 1),
          beyond(a.log_lead, b.log_lead, -1),
          std::abs(equal),
          std::abs(unlike)};
}

void keep_if_among_best(std::vector<Pairing>& best, const Pairing& pairing) {
  if (best.size() == kBestOfAJoint && pairing.score <= best.back().score) return;
  best.insert(std::ranges::upper_bound(best, pairing.score, std::greater(), &Pairing::score),
              pairing);
  if (best.size() > kBestOfAJoint) best.pop_back();
}

BySide<ByDuel<Row>> draw_duels(const Sample& sample, const Labels& contrast, uint64_t seed) {
  BySide<std::vector<Row>> sides;
  for (size_t place = 0; place < sample.size(); ++place) {
    sides.at(contrast.classes[place]).push_back(sample.rows()[place]);
  }
  BySide<ByDuel<Row>> rows{};
  Random random(seed, "duels");
  for (size_t side = 0; side < 2; ++side) {
    random.shuffle(std::span(sides.at(side)));
    for (size_t duel = 0; duel < kDuels; ++duel) {
      rows.at(side)[duel] = sides.at(side)[duel % sides.at(side).size()];
    }
  }
  return rows;
}

double joint_value(Joint joint, double a, double b) {
  if (joint == Joint::kDifference) return a - b;
  if (joint == Joint::kSum) return a + b;
  return joint == Joint::kRatio ? a / b : a * b;
}

}  // namespace

std::vector<Pairing> screen_pairs(std::span<const View* const> views, const Sample& sample,
                                  const Labels& contrast, uint64_t seed) {
  if (!contrast.can_be_scored()) return {};
  const BySide<ByDuel<Row>> rows = draw_duels(sample, contrast, seed);
  const size_t count = std::min(views.size(), kMostPairedColumns);
  std::vector<Duels> duels;
  duels.reserve(count);
  for (size_t i = 0; i < count; ++i) duels.emplace_back(*views[i], sample, rows);

  std::vector<std::array<std::vector<Pairing>, kJoints>> best_of(count + 1);
  parallel_for(count, [&](size_t i) {
    for (size_t j = i + 1; j < count; ++j) {
      if (!views[i]->accusable && !views[j]->accusable) continue;
      const std::array<int, kJoints> scores = score_pair(duels[i], duels[j]);
      for (size_t joint = 0; joint < kJoints; ++joint) {
        if (scores.at(joint) < kDuels / 16) continue;
        keep_if_among_best(best_of[i].at(joint),
                           {views[i], views[j], static_cast<Joint>(joint), scores.at(joint)});
      }
    }
  });
  std::vector<Pairing> shortlist;
  for (size_t joint = 0; joint < kJoints; ++joint) {
    std::vector<Pairing>& best = best_of.back().at(joint);
    for (size_t i = 0; i < count; ++i) {
      for (const Pairing& pairing : best_of[i].at(joint)) keep_if_among_best(best, pairing);
    }
    shortlist.insert(shortlist.end(), best.begin(), best.end());
  }
  return shortlist;
}

Column join_pair(const Pairing& pairing, const Sample& sample, std::span<const Row> rows) {
  constexpr std::array<std::string_view, kJoints> kNames = {"{} less {}",
                                                            "{} plus {}",
                                                            "{} over {}",
                                                            "{} times {}",
                                                            "the equality of {} and {}",
                                                            "the exclusive or of {} and {}"};
  const Column& a = pairing.first->column;
  const Column& b = pairing.second->column;
  const Halver a_is_high(*pairing.first, sample);
  const Halver b_is_high(*pairing.second, sample);
  std::vector<double> values(rows.size());
  std::ranges::transform(rows, values.begin(), [&](Row row) -> double {
    if (a.is_missing(row) || b.is_missing(row)) return std::nan("");
    if (pairing.joint == Joint::kEquality) return cell_key(a, row) == cell_key(b, row) ? 1 : 0;
    if (pairing.joint == Joint::kExclusiveOr) return a_is_high(row) != b_is_high(row) ? 1 : 0;
    return joint_value(pairing.joint, a.values()[row], b.values()[row]);
  });
  return {fmt::format(fmt::runtime(kNames.at(static_cast<size_t>(pairing.joint))), quote(a.name()),
                      quote(b.name())),
          pairing.joint >= Joint::kEquality ? ColumnType::kBoolean : ColumnType::kReal,
          std::move(values)};
}

}  // namespace assay
