#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/finding/report.h"

namespace assay {

enum class Change { kBetter, kWithinNoise, kNoBetter, kWorse, kNotComparable };

std::string_view name_of(Change change);

struct LeakageEstimate {
  double value = 0;
  double low = 0;  // Of its 95% interval.
  double high = 0;
};

// What a diff takes from one audit.
struct DiffSide {
  Verdict verdict = Verdict::kNotMeasured;
  Outcome outcome = Outcome::kPass;
  // Through the forbidden columns, plus that through the suspects, on the pooled folds.
  std::optional<LeakageEstimate> leakage{};
  std::optional<double> score_left{};  // Without any of those columns.
};

struct ChangedInput {
  std::string what;  // "data", "estimator", "forbidden".
  std::string before;
  std::string after;
};

struct Diff {
  Change change = Change::kWithinNoise;
  std::vector<std::string> reasons{};  // A sentence each, the weightiest first.
  MetricName metric{};
  DiffSide before{};
  DiffSide after{};
  std::optional<LeakageEstimate> difference{};  // In leakage, after less before.
  // Each finding keeps only the columns that came or went.
  std::vector<Finding> came{};
  std::vector<Finding> went{};
  std::vector<Finding> silenced{};  // Gone, but by the config's word.
  std::vector<ChangedInput> inputs{};
  std::vector<std::shared_ptr<const void>> saved_rules{};

  bool is_regression() const { return change >= Change::kWorse; }
};

}  // namespace assay
