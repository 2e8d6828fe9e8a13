#include "assay/stats/shapley.h"

#include <algorithm>
#include <numeric>

#include "assay/base/random.h"

namespace assay {
namespace {

// About how many coalitions a sampled plan evaluates. Past 60 players, one order and its reverse
// need more.
constexpr size_t kCoalitionBudget = 120;

std::vector<std::vector<size_t>> choose_orders(size_t players, uint64_t seed) {
  std::vector<size_t> order(players);
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::vector<size_t>> orders;
  if (players <= ShapleyPlan::kMostExactPlayers) {
    orders.push_back(order);
    while (std::ranges::next_permutation(order).found) orders.push_back(order);
    return orders;
  }
  // Evenly spread rotations let each player come early as often as late. With each order goes its
  // reverse, so that two players who can stand in for each other split their worth exactly.
  Random(seed, "shapley").shuffle(std::span(order));
  const size_t pairs = std::clamp<size_t>(kCoalitionBudget / (2 * players), 1, players);
  for (size_t pair = 0; pair < pairs; ++pair) {
    std::vector<size_t> rotated(players);
    std::ranges::rotate_copy(order, order.begin() + static_cast<ptrdiff_t>(pair * players / pairs),
                             rotated.begin());
    orders.emplace_back(rotated.rbegin(), rotated.rend());
    orders.push_back(std::move(rotated));
  }
  return orders;
}

}  // namespace

ShapleyPlan::ShapleyPlan(size_t players, uint64_t seed)
    : players_(players), orders_(choose_orders(players, seed)) {
  for (const std::vector<size_t>& order : orders_) {
    Coalition coalition(players);
    for (size_t i = 0; i + 1 < players; ++i) {
      coalition[order[i]] = true;
      if (place_of_.emplace(coalition, coalitions_.size()).second) coalitions_.push_back(coalition);
    }
  }
}

std::vector<double> ShapleyPlan::values(double none, std::span<const double> worths,
                                        double all) const {
  std::vector<double> values(players_);
  for (const std::vector<size_t>& order : orders_) {
    Coalition coalition(players_);
    double before = none;
    for (size_t i = 0; i < players_; ++i) {
      coalition[order[i]] = true;
      const double after = i + 1 == players_ ? all : worths[place_of_.at(coalition)];
      values[order[i]] += (after - before) / static_cast<double>(orders_.size());
      before = after;
    }
  }
  return values;
}

}  // namespace assay
