#pragma once

// The questions about a trial that several rules ask.

#include "assay/code/rules/rules.h"

namespace assay::code {

TriedOn tried_on(const Trace& trace, const Trial& trial);

// By their name, or by the side of a split that they are on.
bool is_meant_as_held_out(const Data& rows);

// Whether what was learned or copied from `rows` has seen the trial's.
bool reaches_trial(Rows rows, const Fit& fit, const Trial& trial);

bool is_in_folds(const Trial& trial);

// Whether the step was given the model's target, or its statistic is of that.
bool uses_target(const Mark& mark, const Fit& fit);

// Of what the training rows or the trial's hold, what bears on those rows.
Marks marks_on(const Data& data);

// The lines of the split, the fit and the evaluation.
Related story_of(const Trace& trace, const Trial& trial);

// "StandardScaler", or "mean()".
std::string describe_learner(const Mark& mark);

// How the target is among some columns.
struct TargetTrace {
  const Mark* target;
  const Mark* source;  // The target, or the one column that it was made from.
  const Mark* made;    // The first column made from it, if the target is not there itself.
};
std::optional<TargetTrace> find_target(const Columns& columns, const Data& labels);

// The oversampling, if any, through which the trial's rows got into training.
const Mark* copies_across_split(const Trace& trace, const Trial& trial);

}  // namespace assay::code
