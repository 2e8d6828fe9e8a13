#include <set>

#include <fmt/core.h>

#include "assay/code/rules/trials.h"

namespace assay::code {
namespace {

std::optional<TargetTrace> target_among_features(const Fit& fit) {
  const Columns& columns = *fit.features.columns;
  // Other rows' labels, as in `X[:-1]` and `y[1:]`, are a forecast's inputs.
  if (!fit.labels || fit.labels->rows != fit.features.rows) return std::nullopt;
  // A target of words would have been left out with the other words.
  if (columns.only_numbers && !fit.labels->columns->only_numbers && !is_regressor(fit.model)) {
    return std::nullopt;
  }
  const std::optional<TargetTrace> found = find_target(columns, *fit.labels);
  // A simulation makes its target from its features, and an autoencoder's input is its target.
  if (!found || fit.features.is_simulated || (columns.is_lone() && !found->made)) {
    return std::nullopt;
  }
  return found;
}

Charge charge_of_target(const Fit& fit, const TargetTrace& found) {
  const Mark& accused = found.made != nullptr ? *found.made : *found.source;
  const std::string target = describe_column(*found.target);
  Charge charge{.site = found.made != nullptr ? accused.site : fit.site,
                .severity = Severity::kCritical,
                .basis = Basis::kProved,
                .message = fmt::format(
                    "The target {}, or something made from it, is among the features.", target),
                .related = {{"features", fit.features.picked_at}}};
  if (found.made != nullptr) {
    charge.message = fmt::format("{} is made from the target {}, and is among the features.",
                                 describe_column(accused), target);
  } else if (accused.name != found.target->name) {
    charge.message =
        fmt::format("The target {} is made from {} alone, which is still among the features.",
                    target, describe_column(accused));
  }
  if (fit.model.empty()) {
    // A model that we cannot see into may pick its own columns.
    charge.severity = Severity::kHigh;
    charge.basis = Basis::kSuspected;
  }
  if (has_name(accused)) charge.columns = {accused.name};
  return charge;
}

// For each fit, its first score, or else its first prediction.
std::vector<const Trial*> first_trials(const Trace& trace) {
  std::vector<const Trial*> trials(trace.fits.size());
  for (const Trial& trial : trace.trials) {
    const Trial*& first = trials[trial.fit];
    if (first == nullptr ||
        (first->use != Trial::Use::kScored && trial.use == Trial::Use::kScored)) {
      first = &trial;
    }
  }
  return trials;
}

std::vector<Charge> check_target(const Trace& trace) {
  const std::vector<const Trial*> trials = first_trials(trace);
  std::vector<Charge> charges;
  std::set<std::pair<uint32_t, const Node*>> reported;  // One table may go to many models.
  for (size_t index = 0; index < trace.fits.size(); ++index) {
    const Fit& fit = trace.fits[index];
    if (trials[index] == nullptr && fit.only_transforms) continue;
    const auto found = target_among_features(fit);
    if (!found || (found->made == nullptr &&
                   !reported.emplace(found->source->id, fit.features.picked_at).second)) {
      continue;
    }
    Related& related = charges.emplace_back(charge_of_target(fit, *found)).related;
    const Related story =
        trials[index] != nullptr ? story_of(trace, *trials[index]) : Related{{"fit", fit.site}};
    related.insert(related.end(), story.begin(), story.end());
  }
  return charges;
}

}  // namespace

constexpr CodeRule kTargetInFeatures{
    {.code = "CODE_TARGET_IN_FEATURES",
     .category = Category::kCode,
     .severity = Severity::kCritical,
     .finds = "The target, a column made from it, or the one column that it was made from, left "
              "among the features.",
     .why = "The model reads its answer. No split can reveal that, since the test rows hold their "
            "answers too.",
     .remedy =
         "Leave the column out of the features. For a past value of the target, shift it first."},
    check_target};

}  // namespace assay::code
