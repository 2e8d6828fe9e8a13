#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace assay {

enum class Model { kHistGb, kRandomForest, kExtraTrees, kGbm, kLinear };

constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();

// So many of a fold's rows or columns.
struct Portion {
  enum class Kind { kCount, kShare, kShareRoundedUp, kSquareRoot, kLog2 };

  Kind kind = Kind::kShare;
  double value = 1;

  size_t of(size_t total) const;  // At least 1.
  bool operator==(const Portion&) const = default;
};

struct EarlyStopping {
  size_t above_rows = kUnlimited;  // Folds with no more training rows than this never stop.
  double held_out = 0.1;
  size_t patience = 10;
};

// The model that an audit fits. docs/learner.md says which settings each one reads.
struct Estimator {
  // Its name, then any settings that are not the defaults. Equal texts mean equal models.
  std::string text = "histgb";
  uint64_t seed = 0;
  Model model = Model::kHistGb;

  size_t steps = 100;  // Trees, or the most iterations of a linear fit.
  size_t depth = kUnlimited;
  size_t leaves = 31;
  Portion least_leaf_rows{Portion::Kind::kCount, 20};
  Portion least_split_rows{Portion::Kind::kCount, 2};
  // Tried at each split. Empty: the square root for a forest of classes, and else all.
  std::optional<Portion> columns{};
  Portion rows{};  // Drawn for each tree.
  bool bootstrap = false;
  bool balances_classes = false;
  double learning_rate = 0.1;
  double l2 = 0;
  double tolerance = 1e-7;
  EarlyStopping early_stopping{};
  std::optional<uint64_t> random_state{};

  // Where a config says something that holds for one kind of target only.
  struct TargetClaim {
    bool numeric;
    std::string said;  // "assay.yml line 9: 'Ridge'".
  };
  std::optional<TargetClaim> claim{};

  // Throws Error if the config describes a model for the other kind of target.
  void require_target(bool numeric) const;
};

// What --estimator gives for this name, if it is one.
std::optional<Estimator> named_estimator(const std::string& name);

// "histgb, rf, ... or logistic".
std::string estimator_names();

struct Config;

// The one that `name` (--estimator) gives, or else the config. Throws Error.
Estimator choose_estimator(const std::optional<std::string>& name, const Config& config,
                           uint64_t seed);

}  // namespace assay
