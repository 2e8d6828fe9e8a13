#include <set>

#include "assay/code/rules/trials.h"

namespace assay::code {
namespace {

// The fits that have a held-out score, and the settings that have a cross-validated one.
class HonestScores {
 public:
  explicit HonestScores(const Trace& trace) : trace_(trace) {
    for (const Trial& trial : trace.trials) {
      if (trial.use < Trial::Use::kMonitored || tried_on(trace, trial) == TriedOn::kTrainingRows) {
        continue;
      }
      if (trial.choice == Trial::Choice::kSearch && trial.use != Trial::Use::kScored) continue;
      fits_.insert(trial.fit);
      if (is_in_folds(trial)) settings_.insert(trace.fits[trial.fit].settings);
    }
  }

  bool has(size_t fit) const {
    return fits_.contains(fit) || settings_.contains(trace_.fits[fit].settings);
  }

 private:
  const Trace& trace_;
  std::set<size_t> fits_;
  std::set<Print> settings_;
};

std::optional<Charge> judge_overlap(const Trace& trace, const Trial& trial,
                                    const HonestScores& honest) {
  const Fit& fit = trace.fits[trial.fit];
  if (fit.is_baseline) return std::nullopt;
  const bool is_claimed = trial.claims.held_out && !trial.claims.in_sample;
  const bool is_validation = trial.use == Trial::Use::kMonitored;
  Charge charge{.site = trial.site,
                .severity = Severity::kCritical,
                .basis = Basis::kProved,
                .message = {},
                .related = story_of(trace, trial)};
  if (is_meant_as_held_out(trial.features) && !trial.claims.in_sample) {
    charge.message =
        "The rows that are meant to be held out here are among those that the model was fitted on.";
    if (trial.use != Trial::Use::kScored) charge.severity = Severity::kHigh;
    if (is_in_folds(trial) && !overlap(fit.features.rows, trial.features.rows)) {
      charge.message =
          "The network is made before the folds, so it keeps what it learned from this fold's rows "
          "in the others.";
      charge.remedy = "Build a new network in each fold.";
    }
    return charge;
  }
  if (trial.use == Trial::Use::kCompared || trial.claims.in_sample) return std::nullopt;
  if (is_claimed) {
    charge.message =
        "This score is shown as a held-out one, but the model was fitted on these rows.";
    return charge;
  }
  charge.severity = Severity::kHigh;
  charge.basis = Basis::kSuspected;
  const bool is_called_train = trial.features.called == Called::kTrain;
  if (is_called_train) charge.severity = Severity::kMedium;
  // A file called train.csv is not the training side of its own split.
  const bool is_training_side = is_called_train && !trial.features.rows->front().sides.empty();
  if (!covers(fit.rows, trial.features.rows) && !is_training_side) {
    charge.message = "This score mixes rows that the model was fitted on with others.";
    return charge;
  }
  if (honest.has(trial.fit) || (is_validation && !trial.is_called_validation)) return std::nullopt;
  charge.message = is_validation
                       ? "The model is validated on the rows that it is fitted on."
                       : "The model is scored on the rows that it was fitted on. The result is not "
                         "labelled so, and the model has no held-out score.";
  charge.remedy =
      "Score it on held-out rows or by cross-validation. If the training score is what you want, "
      "name it so.";
  return charge;
}

std::vector<Charge> check_overlap(const Trace& trace) {
  const HonestScores honest(trace);
  std::vector<const Trial*> trials;
  // A score says more than a mere comparison of the same predictions does.
  for (const bool scores : {true, false}) {
    for (const Trial& trial : trace.trials) {
      if (trial.use > Trial::Use::kPredicted && (trial.use != Trial::Use::kCompared) == scores) {
        trials.push_back(&trial);
      }
    }
  }
  std::vector<Charge> charges;
  std::set<std::pair<size_t, Rows>> judged;
  for (const Trial* trial : trials) {
    if (tried_on(trace, *trial) != TriedOn::kTrainingRows || copies_across_split(trace, *trial)) {
      continue;
    }
    const std::pair key(trial->fit, trial->features.rows);
    // One label says what all the scores of a model on the same rows are.
    const bool says_otherwise = trial->claims.held_out && !trial->claims.in_sample;
    const bool is_new = judged.insert(key).second;
    if (!is_new && (!says_otherwise || is_meant_as_held_out(trial->features))) continue;
    if (auto charge = judge_overlap(trace, *trial, honest)) charges.push_back(std::move(*charge));
  }
  return charges;
}

}  // namespace

constexpr CodeRule kTrainTestOverlap{
    {.code = "CODE_TRAIN_TEST_OVERLAP",
     .category = Category::kCode,
     .severity = Severity::kCritical,
     .finds = "A model that is scored, as if on held-out data, on rows that it was fitted on.",
     .why = "Such a score measures memory. A training score passes if the name that it is stored "
            "under, or a string that it is shown with, says what it is, or if the model has a "
            "held-out score too. Where nothing says either way, the finding is suspected and does "
            "not block.",
     .remedy = "Fit on the training rows alone, and score on rows that the fit never saw."},
    check_overlap};

}  // namespace assay::code
