#pragma once

// What a script was seen to do with models. The rules read nothing else.

#include "assay/code/flow/value.h"

namespace assay::code {

struct Fit {
  const Node* site;  // Null if only its training rows were seen.
  std::string_view model;
  Data features;
  std::optional<Data> labels;
  Rows rows;  // Those of `features`, and of earlier fits that it went on from.
  Print settings;
  Print features_print;
  const Mark* tuned_on = nullptr;
  Variation varies{};  // Its settings or its features do.
  bool is_baseline = false;
  bool only_transforms = false;  // Unless it is asked to predict.
};

// A fitted model is tried on some rows.
struct Trial {
  enum class Use : uint8_t {
    kSetAside,  // No evaluation was seen, and so it has no site.
    kPredicted,
    kCompared,   // With the labels, but no score was seen.
    kMonitored,  // While it trained, by the library.
    kScored,
  };
  enum class Choice : uint8_t {
    kNone,
    kSearch,
    kEarlyStopping,
    kSweep,
    kThreshold,
    kBestSoFar,
    kFeedback
  };

  size_t fit;
  const Node* site;
  Data features;
  std::optional<Cut> split{};  // As it stood then: a later line may make the same cut again.
  Use use = Use::kPredicted;
  Choice choice = Choice::kNone;  // What these rows decided, in this very call.
  bool cross_validated = false;
  bool rows_vary = false;             // With the loop that it is in: its own rows, or the fit's.
  bool is_called_validation = false;  // Not a mere list of sets to watch.
  size_t prediction = 0;              // From 1. Trials of the same predictions share it.
  size_t scoring = 0;                 // From 1. The trials behind one score of a blend share it.
  Claims claims{};
  std::vector<Print> arms{};          // The conditions that it is under; inverted where they fail.
  const Node* called_from = nullptr;  // The top-level line, if it is in a function.
};

struct Trace {
  std::vector<Fit> fits;
  std::vector<Trial> trials;
  std::vector<NotChecked> not_checked;
  bool complete = true;
  bool skipped_unit_tests = false;
};

}  // namespace assay::code
