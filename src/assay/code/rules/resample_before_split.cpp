#include <fmt/core.h>

#include "assay/code/rules/trials.h"

namespace assay::code {
namespace {

std::vector<Charge> check_resampling(const Trace& trace) {
  std::vector<Charge> charges;
  for (const Trial& trial : trace.trials) {
    const Mark* copies = copies_across_split(trace, trial);
    if (copies == nullptr) continue;
    const bool in_folds = is_in_folds(trial);
    charges.push_back(
        {.site = copies->site,
         .severity = trial.use == Trial::Use::kScored ? Severity::kCritical : Severity::kHigh,
         .basis = Basis::kProved,
         .message = fmt::format("{} repeats or imitates rows {}, so the model trains on likenesses "
                                "of the rows that it is evaluated on.",
                                copies->name.size() == 1 ? "This line" : copies->name,
                                in_folds ? "outside the folds" : "before the split"),
         .remedy = in_folds ? "Resample inside each fold: make the sampler a step of "
                              "imblearn.pipeline.Pipeline, and cross-validate that."
                            : "",
         .related = story_of(trace, trial),
         .evidence = {{"step", copies->name}}});
  }
  return charges;
}

}  // namespace

constexpr CodeRule kResampleBeforeSplit{
    {.code = "CODE_RESAMPLE_BEFORE_SPLIT",
     .category = Category::kCode,
     .severity = Severity::kCritical,
     .finds = "Oversampling or augmentation before the split, or outside the folds.",
     .why = "Copies or near copies of one row fall on both sides, and the model is scored on what "
            "it has memorised. Scores near 1 on the rare class are typical.",
     .remedy = "Split first, and resample or augment the training rows alone."},
    check_resampling};

}  // namespace assay::code
