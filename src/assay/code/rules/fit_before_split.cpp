#include <algorithm>

#include <fmt/core.h>

#include "assay/base/name_words.h"
#include "assay/code/rules/trials.h"

namespace assay::code {
namespace {

// A statistic of each day does not cross a split by day, nor one of each patient a split by
// patient.
bool stays_on_its_side(const Mark& mark, const Trial& trial) {
  if (!mark.is_by_group || !trial.split) return false;
  const Cut& split = *trial.split;
  return split.by_group || std::ranges::any_of(mark.inputs->named, [&](const NamedFlow& key) {
           return split.subject == print_of(key.name) ||
                  (!split.shuffled && NameWords(key.name).ends_with("date,datetime,timestamp"));
         });
}

bool learned_from_trial(const Held& held, const Fit& fit, const Trial& trial,
                        const Marks& in_training) {
  const Mark& mark = *held.mark;
  const Rows tried = trial.features.rows;
  if (!mark.is_learned() || (mark.is_of_a_model && !held.certain)) return false;
  // A filter that parts the two sides, such as the 80th percentile of time, is the split itself.
  if (mark.through && !(has_side(tried, *mark.through) && has_side(fit.rows, *mark.through))) {
    return false;
  }
  if (!reaches_trial(mark.rows, fit, trial) ||
      (stays_on_its_side(mark, trial) && !uses_target(mark, fit))) {
    return false;
  }
  // What was learned from the test part and stayed there is CODE_REFIT_ON_TEST's.
  return in_training.has(&mark) ||
         (trial.use != Trial::Use::kSetAside && overlap(mark.rows, fit.rows));
}

Charge charge_of_learning(const Mark& mark, const Trace& trace, const Trial& trial) {
  const bool supervised = uses_target(mark, trace.fits[trial.fit]);
  const bool is_shown = trial.use == Trial::Use::kScored;
  const bool is_sure = !mark.name.empty();
  Severity severity = is_shown && is_sure ? Severity::kHigh : Severity::kMedium;
  if (supervised) severity = static_cast<Severity>(static_cast<int>(severity) + 1);
  const bool in_folds = is_in_folds(trial);
  std::string_view fate = is_shown ? "scored" : "predicted";
  if (trial.use == Trial::Use::kSetAside) fate = "set aside";
  if (trial.use == Trial::Use::kMonitored) fate = "validated on";
  return {
      .site = mark.site,
      .severity = severity,
      .basis = is_sure ? Basis::kProved : Basis::kSuspected,
      .message = fmt::format("{} {} rows{} that are later {}{}.", describe_learner(mark),
                             mark.kind == Mark::Kind::kStatistic ? "is taken over" : "is fitted on",
                             supervised ? ", and their target values," : "", fate,
                             in_folds ? " as held-out folds" : " as held out"),
      .remedy =
          in_folds
              ? "Learn it inside each fold: make it a step of a Pipeline, and cross-validate that."
              : "",
      .related = story_of(trace, trial),
      .evidence = {{"step", mark.name}, {"uses_target", supervised}, {"scored", is_shown}}};
}

std::vector<Charge> check_learning(const Trace& trace) {
  std::vector<Charge> charges;
  for (const Trial& trial : trace.trials) {
    if (tried_on(trace, trial) != TriedOn::kHeldOutRows) continue;
    const Fit& fit = trace.fits[trial.fit];
    Marks in_training = marks_on(fit.features);
    // A statistic in the labels defines them, but a scaler of the labels is a step like any other.
    if (fit.labels) {
      in_training.add(marks_on(*fit.labels).where([](const Mark& mark) {
        return mark.kind == Mark::Kind::kFitted && mark.name.ends_with("Scaler");
      }));
    }
    Marks marks = marks_on(trial.features);
    marks.add(in_training);
    for (const Held& held : marks) {
      if (learned_from_trial(held, fit, trial, in_training)) {
        charges.push_back(charge_of_learning(*held.mark, trace, trial));
      }
    }
  }
  return charges;
}

}  // namespace

constexpr CodeRule kFitBeforeSplit{
    {.code = "CODE_FIT_BEFORE_SPLIT",
     .category = Category::kCode,
     .severity = Severity::kHigh,
     .finds =
         "A scaler, imputer, vectoriser, projection, feature selector, target encoder or "
         "hand-written statistic that is learned from rows on which a model is later evaluated.",
     .why = "The model was prepared with knowledge of its test rows, which new data will not give "
            "it. The gain is often small for a scaler. With the target it can make noise look "
            "predictive, so that is critical. Rows that are only predicted, or that only guide a "
            "search, lower the severity by one step.",
     .remedy = "Split first, learn it from the training rows alone, and apply it unchanged to the "
               "others."},
    check_learning};

}  // namespace assay::code
