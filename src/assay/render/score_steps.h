#pragma once

// An audit's scores, from the one that people believe to the one that is left.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/finding/report.h"

namespace assay {

struct ScoreStep {
  enum class Kind { kFolds, kWithoutForbidden, kWithoutSuspects };

  Kind kind;
  std::string label;
  double score = 0;
  std::optional<double> fall{};  // From the step before.
  std::string interval{};        // Of the fall, where it has one.
};

// None if nothing was measured.
std::vector<ScoreStep> score_steps_of(const Report& report);

// "Latest fold"
std::string_view window_in_plain_words(Window window);

// To four decimals, and never "-0.0000".
std::string spell_score(double score);
// "0.0131 to 0.1093"
std::string spell_interval(const Gap& gap);

}  // namespace assay
