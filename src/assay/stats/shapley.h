#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace assay {

// Which players take part.
using Coalition = std::vector<bool>;

// Shapley values (1953): each player's gain on joining, averaged over orders of joining. Whatever
// the orders, the values sum to worth(all) - worth(none).
class ShapleyPlan {
 public:
  static constexpr size_t kMostExactPlayers = 5;

  ShapleyPlan(size_t players, uint64_t seed);

  // Those whose worth is needed, besides the empty and the full one.
  std::span<const Coalition> coalitions() const { return coalitions_; }
  // Zero if every order is taken.
  size_t sampled_orders() const { return players_ > kMostExactPlayers ? orders_.size() : 0; }

  // `worths` follows coalitions().
  std::vector<double> values(double none, std::span<const double> worths, double all) const;

 private:
  size_t players_;
  std::vector<std::vector<size_t>> orders_;
  std::vector<Coalition> coalitions_;
  std::map<Coalition, size_t> place_of_;
};

}  // namespace assay
