#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/base/error.h"
#include "assay/contract/estimator.h"
#include "assay/finding/finding.h"
#include "assay/stats/folds.h"
#include "assay/table/read.h"

namespace assay {

// Something that the user wrote, and where, so that an error can point there.
struct Declared {
  std::string text;
  std::string origin;        // "--target", "assay.yml line 4".
  bool may_be_list = false;  // Names between commas, unless a column has just this name.
};

// An entry of `known_before_prediction`.
struct Vouched {
  Declared column;
  std::string reason;
};

struct Contract {
  std::optional<Declared> target{};
  std::optional<Declared> positive{};
  std::optional<Declared> target_kind{};
  std::optional<Declared> entity{};
  std::optional<Declared> time{};
  std::optional<Declared> available_until{};
  std::optional<Declared> horizon{};
  std::optional<Declared> from_period{};
  std::optional<Declared> split{};
  std::vector<Declared> forbidden{};
  std::vector<Vouched> known{};
  std::vector<Declared> categorical{};
};

struct SplitPolicy {
  size_t splits = 5;
  size_t fewest_folds = 3;
  FoldMinimums minimums{};
  size_t lookahead = 1;  // Folds that reach into this many last periods are not pooled.
};

// A share is of the headroom, 1 - score, that the honest model leaves.
struct DamageThresholds {
  double high_leakage = 0.10;
  double high_share = 0.10;
  double severe_leakage = 0.15;
  double severe_share = 0.30;
};

// An entry of `ignore`.
struct Ignore {
  Declared code;
  std::vector<Declared> columns{};  // None: it is for a finding that names no column.
  std::string reason{};
};

struct Config {
  Contract contract{};
  SplitPolicy split_policy{};
  DamageThresholds thresholds{};
  ReadOptions read{};
  Estimator model{};
  // Why `model` cannot be fitted. It stops only a run that would fit it.
  std::optional<Error> model_fault{};
  std::string data{};                 // Resolved against the config's folder.
  std::optional<Declared> test{};     // Likewise.
  std::optional<Declared> earlier{};  // Likewise.
  std::vector<Ignore> ignore{};
  std::string path{};
  std::string sha256{};  // Empty if no file was read.
  std::vector<NotChecked> without_effect{};
};

// Throws Error, with the line.
Config load_config(const std::string& path);

}  // namespace assay
