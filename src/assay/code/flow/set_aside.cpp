// A script may split its rows and leave the evaluation to code that is out of sight.

#include <algorithm>
#include <ranges>

#include "assay/code/flow/interpreter.h"

namespace assay::code {
namespace {

constexpr size_t kMostNamedParts = 400;

// A lone column of a source is most likely the labels.
bool may_be_features(const Data& data) {
  return data.shape == Data::Shape::kRows && data.columns->rest.recodes.empty();
}

bool are_two_sides(Rows training, Rows held_out) {
  const Cut* split = split_between(training, held_out);
  return split != nullptr && split->kind != Cut::Kind::kOpaque && !overlap(training, held_out) &&
         training->front().source == held_out->front().source;
}

}  // namespace

void Interpreter::note_named_part(Value part) {
  if (named_parts_.size() < kMostNamedParts && !as<Data>(part)->rows->front().sides.empty()) {
    named_parts_.push_back(part);
  }
}

std::optional<size_t> Interpreter::fit_beside(const Data& held_out) {
  for (size_t fit = trace.fits.size(); fit-- > 0;) {
    if (are_two_sides(trace.fits[fit].rows, held_out.rows)) return fit;
  }
  for (Value part : std::views::reverse(named_parts_)) {
    const Data* training = as<Data>(part);
    if (!training || training->called != Called::kTrain || !may_be_features(*training) ||
        !are_two_sides(training->rows, held_out.rows)) {
      continue;
    }
    trace.fits.push_back({.site = nullptr,
                          .model = {},
                          .features = as_model_input(heap, {}, *training),
                          .labels = {},
                          .rows = training->rows,
                          .settings = 0,
                          .features_print = 0});
    return trace.fits.size() - 1;
  }
  return std::nullopt;
}

void Interpreter::try_what_was_set_aside() {
  const size_t real_trials = trace.trials.size();
  for (Value part : named_parts_) {
    const Data* held_out = as<Data>(part);
    if (!held_out || !is_held_out(held_out->called) || !may_be_features(*held_out)) continue;
    heap.spend((real_trials + trace.fits.size()) / 16);
    const auto is_on_them = [&](const Trial& trial) {
      return relate(trial.features.rows, held_out->rows) != Relation::kDisjoint;
    };
    if (std::ranges::any_of(std::span(trace.trials).first(real_trials), is_on_them)) continue;
    if (const std::optional<size_t> fit = fit_beside(*held_out)) {
      add_trial({.fit = *fit,
                 .site = nullptr,
                 .features = as_model_input(heap, {}, *held_out),
                 .use = Trial::Use::kSetAside});
    }
  }
}

}  // namespace assay::code
