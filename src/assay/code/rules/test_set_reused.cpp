#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "assay/code/rules/trials.h"

namespace assay::code {
namespace {

using Choice = Trial::Choice;
using Use = Trial::Use;

// The trials on one set of held-out rows, and what those rows chose.
struct HeldOutSet {
  std::vector<const Trial*> trials{};
  const Trial* first_choice = nullptr;
  const Trial* last_score = nullptr;
  std::string what{};
  bool only_compares = false;
};

bool can_both_run(const Trial& first, const Trial& second) {
  return std::ranges::none_of(
      first.arms, [&](Print arm) { return std::ranges::count(second.arms, ~arm) != 0; });
}

bool have_same_target(const Fit& first, const Fit& second) {
  if (!first.labels || !second.labels) return true;
  return may_be_same_column(first.labels->columns->flat(), second.labels->columns->flat());
}

bool are_rivals(const Trace& trace, const Trial& first, const Trial& second) {
  const Fit& one = trace.fits[first.fit];
  const Fit& other = trace.fits[second.fit];
  const bool differ = one.settings != other.settings ||
                      (one.rows == other.rows && one.features_print != other.features_print);
  return differ && first.scoring != second.scoring && !one.is_baseline && !other.is_baseline &&
         can_both_run(first, second) && have_same_target(one, other);
}

std::string_view chosen_by(const Trial& trial) {
  if (trial.choice == Choice::kEarlyStopping) return "decide when training stops";
  if (trial.choice == Choice::kSearch) return "choose the search's settings";
  if (trial.choice == Choice::kBestSoFar && trial.rows_vary && trial.split &&
      trial.split->varies.ever() && trial.split->kind == Cut::Kind::kDrawn) {
    return "are drawn again and again, for the best score";
  }
  if (trial.choice == Choice::kFeedback) return "choose a threshold, weights or features";
  if (trial.use != Use::kScored || trial.rows_vary) return {};
  if (trial.choice == Choice::kSweep) return "are scored for each of several settings";
  if (trial.choice == Choice::kBestSoFar) return "decide which turn of a loop is kept";
  return trial.choice == Choice::kThreshold ? "are scored for each of several variants" : "";
}

void find_choice(const Trace& trace, HeldOutSet& set) {
  constexpr size_t kMostCompared = 200;
  std::vector<const Trial*> scores;
  for (const Trial* trial : set.trials) {
    const std::string_view what = chosen_by(*trial);
    if (set.first_choice == nullptr && !what.empty()) {
      set.first_choice = trial;
      set.what = what;
    }
    if (trial->use != Use::kScored) continue;
    set.last_score = trial;
    if (scores.size() < kMostCompared) scores.push_back(trial);
  }
  for (const Trial* score : scores) {
    if (set.first_choice != nullptr) return;
    if (std::ranges::none_of(
            scores, [&](const Trial* other) { return are_rivals(trace, *score, *other); })) {
      continue;
    }
    set.first_choice = score;
    set.what = "compare several models";
    set.only_compares = true;
  }
}

std::vector<HeldOutSet> held_out_sets(const Trace& trace) {
  std::vector<HeldOutSet> sets;
  std::map<std::vector<Piece>, size_t> places;
  for (const Trial& trial : trace.trials) {
    if (trial.use == Use::kSetAside || tried_on(trace, trial) != TriedOn::kHeldOutRows ||
        trial.features.shape != Data::Shape::kRows) {
      continue;
    }
    // Steps that we do not follow seldom change which rows these are.
    std::vector<Piece> key = *trial.features.rows;
    for (Piece& piece : key) {
      if (!is_meant_as_held_out(trial.features)) break;
      std::erase_if(piece.sides, [](Side side) {
        return side.cut->kind == Cut::Kind::kOpaque && side.side == 0;
      });
    }
    const auto [place, is_new] = places.try_emplace(std::move(key), sets.size());
    if (is_new) sets.emplace_back();
    sets[place->second].trials.push_back(&trial);
  }
  for (HeldOutSet& set : sets) find_choice(trace, set);
  return sets;
}

// Whether `other` can judge the models that `set` chose among.
bool is_independent_of(const Trace& trace, const HeldOutSet& set, const HeldOutSet& other) {
  const Trial& chooser = *set.first_choice;
  if (&other == &set || overlap(chooser.features.rows, other.trials[0]->features.rows)) {
    return false;
  }
  const bool is_related = std::ranges::any_of(other.trials, [&](const Trial* trial) {
    return trial->use != Use::kMonitored &&
           relate(trace.fits[trial->fit].rows, trace.fits[chooser.fit].rows) != Relation::kDisjoint;
  });
  // Folds of the training rows are what models are chosen by, not what judges them after.
  if (!is_related || (other.trials[0]->cross_validated && !is_in_folds(chooser))) return false;
  if (other.first_choice == nullptr) return true;
  // Of two that both chose, the outer or else the later one is reported.
  if (chooser.cross_validated != other.first_choice->cross_validated) {
    return chooser.cross_validated && other.last_score != nullptr;
  }
  return other.last_score > set.last_score;
}

Charge charge_of_choice(const Trace& trace, const HeldOutSet& set) {
  auto related = story_of(trace, *set.first_choice);
  related.emplace_back("score", set.last_score->site);
  return {.site = set.first_choice->site,
          .severity = set.only_compares || set.first_choice->cross_validated ? Severity::kMedium
                                                                             : Severity::kHigh,
          .basis = Basis::kSuspected,
          .message =
              fmt::format("The held-out {} {}, and no untouched rows are left to judge the winner.",
                          set.first_choice->cross_validated ? "folds" : "rows", set.what),
          .related = std::move(related)};
}

// A search that saw the test rows, whose settings are then scored on them.
void charge_searches(const Trace& trace, std::vector<Charge>& charges) {
  for (const Trial& trial : trace.trials) {
    const Mark* search = trace.fits[trial.fit].tuned_on;
    if (search == nullptr || trial.use != Use::kScored || trial.cross_validated ||
        tried_on(trace, trial) != TriedOn::kHeldOutRows ||
        !overlap(search->rows, trial.features.rows)) {
      continue;
    }
    charges.push_back(
        {.site = search->site,
         .severity = Severity::kHigh,
         .basis = Basis::kProved,
         .message = "This search chooses settings on rows that are later scored as held out.",
         .remedy = "Search on the training rows alone.",
         .related = story_of(trace, trial)});
  }
}

std::vector<Charge> check_reuse(const Trace& trace) {
  std::vector<Charge> charges;
  const std::vector<HeldOutSet> sets = held_out_sets(trace);
  for (const HeldOutSet& set : sets) {
    if (set.first_choice == nullptr || set.last_score == nullptr) continue;
    if (std::ranges::none_of(
            sets, [&](const HeldOutSet& other) { return is_independent_of(trace, set, other); })) {
      charges.push_back(charge_of_choice(trace, set));
    }
  }
  charge_searches(trace, charges);
  return charges;
}

}  // namespace

constexpr CodeRule kTestSetReused{
    {.code = "CODE_TEST_SET_REUSED",
     .category = Category::kCode,
     .severity = Severity::kHigh,
     .finds = "Held-out rows that also chose the model, by tuning, early stopping or comparing "
              "several, with no other held-out rows.",
     .why = "The best of many scores on the same rows is too high, and the more so the more were "
            "tried. A plain comparison, or a choice by cross-validation, is medium.",
     .remedy = "Choose on a validation set or by cross-validation of the training rows, and score "
               "the test set once."},
    check_reuse};

}  // namespace assay::code
