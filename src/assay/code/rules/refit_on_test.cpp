#include <algorithm>

#include <fmt/core.h>

#include "assay/code/rules/trials.h"

namespace assay::code {
namespace {

bool is_of_test_alone(const Mark& mark, const Fit& fit, const Trial& trial) {
  const bool prepares = mark.is_learned() || mark.kind == Mark::Kind::kVocabulary;
  if (!prepares || mark.is_of_a_model || mark.through) return false;
  const auto is_of_the_training_file = [&](const Piece& piece) {
    return std::ranges::count(*trial.features.rows, piece.source, &Piece::source) == 0 &&
           std::ranges::count(*fit.rows, piece.source, &Piece::source) != 0;
  };
  return relate(mark.rows, trial.features.rows, Filters::kAreIndependent) == Relation::kOverlap &&
         !overlap(mark.rows, fit.rows) && std::ranges::none_of(*mark.rows, is_of_the_training_file);
}

Charge charge_of_refit(const Mark& mark, const Trace& trace, const Trial& trial) {
  Charge charge{.site = mark.site,
                .severity = Severity::kHigh,
                .basis = mark.name.empty() ? Basis::kSuspected : Basis::kProved,
                .message = fmt::format("{} is fitted on the held-out rows themselves, so they are "
                                       "not prepared as the training rows were.",
                                       describe_learner(mark)),
                .related = story_of(trace, trial),
                .evidence = {{"step", mark.name}}};
  const Fit& fit = trace.fits[trial.fit];
  const bool supervised = uses_target(mark, fit);
  if (supervised && !mark.name.empty()) {
    charge.severity = Severity::kCritical;
    charge.message = fmt::format(
        "{} learns from the held-out rows' own target values, and makes their features from them.",
        describe_learner(mark));
  } else if (mark.kind == Mark::Kind::kStatistic) {
    charge.severity = Severity::kLow;
    charge.message = fmt::format(
        "{} is taken over the held-out rows themselves, so they are not prepared as the training "
        "rows were.",
        describe_learner(mark));
  } else if (mark.kind == Mark::Kind::kVocabulary) {
    charge.severity = Severity::kMedium;
    charge.message = fmt::format(
        "{} is fitted again on the held-out rows. If their categories differ from the training "
        "rows', the codes do too.",
        mark.name);
  }
  if (mark.kind == Mark::Kind::kStatistic) charge.remedy = "Use the training rows' value for both.";
  return charge;
}

std::vector<Charge> check_refit(const Trace& trace) {
  std::vector<Charge> charges;
  for (const Trial& trial : trace.trials) {
    if (tried_on(trace, trial) != TriedOn::kHeldOutRows) continue;
    const Fit& fit = trace.fits[trial.fit];
    const Marks in_training = marks_on(fit.features);
    for (const Held& held : marks_on(trial.features)) {
      const Mark& mark = *held.mark;
      if (!in_training.has(&mark) && is_of_test_alone(mark, fit, trial)) {
        charges.push_back(charge_of_refit(mark, trace, trial));
      }
    }
  }
  return charges;
}

}  // namespace

constexpr CodeRule kRefitOnTest{
    {.code = "CODE_REFIT_ON_TEST",
     .category = Category::kCode,
     .severity = Severity::kHigh,
     .finds = "A transformer that is fitted again on the test part, or a statistic of the test "
              "part that prepares it.",
     .why = "The test rows get other scales, codes or components than the model learned, and each "
            "depends on the rest, as no single new case will. The score may be too high or too "
            "low. An encoder of categories is medium, a hand-written statistic low, and any use of "
            "the target critical.",
     .remedy = "Call transform, not fit or fit_transform, with the object that was fitted on the "
               "training rows."},
    check_refit};

}  // namespace assay::code
