#include <set>

#include <fmt/core.h>

#include "assay/code/rules/trials.h"

namespace assay::code {
namespace {

std::vector<Charge> check_target(const Trace& trace) {
  std::vector<const Trial*> first_trials(trace.fits.size());
  for (const Trial& trial : trace.trials) {
    const Trial*& first = first_trials[trial.fit];
    if (first == nullptr || (first->use != Trial::Use::kScored && trial.use == Trial::Use::kScored))
      first = &trial;
  }
  std::vector<Charge> charges;
  std::set<std::pair<uint32_t, const Node*>> reported;  // One table may go to many models.
  for (size_t index = 0; index < trace.fits.size(); ++index) {
    const Fit& fit = trace.fits[index];
    const Trial* trial = first_trials[index];
    // Other rows' labels, as in `X[:-1]` and `y[1:]`, are a forecast's inputs.
    if (!fit.labels || fit.labels->rows != fit.features.rows) continue;
    if (trial == nullptr && (fit.only_transforms || fit.model.empty())) continue;
    // A target of words would have been left out with the other words.
    if (fit.features.columns->only_numbers && !fit.labels->columns->only_numbers &&
        !is_regressor(fit.model))
      continue;
    const auto found = find_target(*fit.features.columns, *fit.labels);
    // A simulation makes its target from its features, and an autoencoder's input is its target.
    if (!found || fit.features.is_simulated || (fit.features.columns->is_lone() && !found->made))
      continue;
    if (!found->made && !reported.emplace(found->target->id, fit.features.picked_at).second)
      continue;
    const Mark& target = *fit.labels->columns->flat().recodes.last();
    const Mark& accused = found->made != nullptr ? *found->made : *found->target;
    Charge charge{.site = found->made != nullptr ? accused.site : fit.site,
                  .severity = Severity::kCritical,
                  .basis = Basis::kProved,
                  .message = {}};
    if (found->made != nullptr) {
      charge.message = fmt::format("{} is made from the target {}, and is among the features.",
                                   describe_column(accused), describe_column(target));
    } else if (accused.name != target.name) {
      charge.message =
          fmt::format("The target {} is made from {} alone, which is still among the features.",
                      describe_column(target), describe_column(accused));
    } else {
      charge.message =
          fmt::format("The target {}, or something made from it, is among the features.",
                      describe_column(target));
    }
    charge.related =
        trial != nullptr ? story_of(trace, *trial) : decltype(charge.related){{"fit", fit.site}};
    charge.related.insert(charge.related.begin(), {"features", fit.features.picked_at});
    if (has_name(accused)) charge.columns = {accused.name};
    charges.push_back(std::move(charge));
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
