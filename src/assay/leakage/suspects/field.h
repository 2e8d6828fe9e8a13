#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "assay/base/progress.h"
#include "assay/leakage/suspects/accusation.h"
#include "assay/leakage/suspects/pair_screen.h"
#include "assay/leakage/suspects/view.h"
#include "assay/leakage/target_labels.h"

namespace assay {

// A yes-or-no question about the target, so that one screen serves every kind of target.
struct Contrast {
  Labels labels;     // Of the sample.
  std::string what;  // "the target", "whether 'grade' is 'B'".
};

// What the search works on. It loses the columns that each round accuses.
struct Field {
  using Views = std::vector<const View*>;

  struct Fit {
    std::vector<float> predictions;  // Out of fold, by place.
    std::vector<double> gains;       // One a view that was fitted.
  };

  // Fits `labels`, which are of the sample, once on each list of views.
  std::vector<Fit> fit(const Labels& labels, std::span<const Views> lists) const;
  // The same for `working`, less each list of views in turn.
  std::vector<Fit> fit_without(const Labels& labels, std::span<const Views> omissions) const;

  // An accusation of those of `views` that may be accused.
  static Accusation accuse(const Rule& rule, const Views& views, std::string message,
                           Evidence evidence);

  const Dataset* data;
  const TargetLabels* target;
  const Sample* sample;
  Progress* progress;
  uint64_t seed;
  std::vector<Contrast> contrasts{};
  Views views{};
  std::optional<View> history{};  // See Hindsight::latest_amounts. Every model is given it.
  // What models are fitted on: all views or, of very many, those that a model of all used most.
  // The most used come first.
  Views working{};
  Fit whole{};                                                   // Of the target on `working`.
  std::map<const Contrast*, std::vector<Pairing>> shortlists{};  // Those screened in this round.
  std::vector<NotChecked> not_checked{};
};

std::vector<Contrast> contrasts_of(const Dataset& data, const TargetLabels& target,
                                   const Sample& sample);

// Sets `working` and `whole` for the present views.
void refit_whole(Field& field);

}  // namespace assay
