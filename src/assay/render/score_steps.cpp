#include "assay/render/score_steps.h"

#include <array>

#include <fmt/core.h>

namespace assay {

std::vector<ScoreStep> score_steps_of(const Report& report) {
  if (!report.audit || !report.audit->scheme || report.audit->measurements.empty()) return {};
  const Audit& audit = *report.audit;
  const FoldScheme scheme = *report.audit->scheme;
  const Measurement& pooled = audit.measurements.front();
  std::vector<ScoreStep> steps;
  const auto add = [&](ScoreStep::Kind kind, const char* label, double score, const Gap* gap) {
    ScoreStep step{kind, label, score};
    if (!steps.empty()) step.fall = steps.back().score - score;
    if (gap) step.interval = spell_interval(*gap);
    steps.push_back(std::move(step));
  };
  using enum ScoreStep::Kind;
  constexpr const char* kShuffled = "Believed: rows shuffled";
  constexpr const char* kApart = "Entities kept apart";
  if (audit.shuffled_score && scheme != FoldScheme::kStratified) {
    add(kFolds, kShuffled, *audit.shuffled_score, nullptr);
  }
  if (audit.naive_score && !report.data.entity.empty() && scheme != FoldScheme::kGrouped) {
    add(kFolds, kApart, *audit.naive_score, nullptr);
  }
  constexpr std::array kOwnFolds = {"Tested forward in time", "Forward in time, entities apart",
                                    kApart, "Copies of a row kept together", kShuffled};
  add(kFolds, kOwnFolds.at(static_cast<size_t>(scheme)), pooled.gap.with_forbidden, nullptr);
  if (!pooled.attribution.shares.empty()) {
    add(kWithoutForbidden, "Deployable: no forbidden columns", pooled.gap.deployable, &pooled.gap);
  }
  if (audit.suspected_leakage && !audit.suspects.empty()) {
    add(kWithoutSuspects,
        pooled.attribution.shares.empty() ? "Without the suspects" : "Without the suspects too",
        audit.suspected_leakage->deployable, &*audit.suspected_leakage);
  }
  return steps;
}

std::string_view window_in_plain_words(Window window) {
  constexpr std::array kNames = {"Pooled folds", "Latest fold", "Inside the latest block",
                                 "Folds that mix the periods"};
  return kNames.at(static_cast<size_t>(window));
}

std::string spell_score(double score) {
  const std::string text = fmt::format("{:.4f}", score);
  return text == "-0.0000" ? text.substr(1) : text;
}

std::string spell_interval(const Gap& gap) {
  return fmt::format("{} to {}", spell_score(gap.low), spell_score(gap.high));
}

}  // namespace assay
