// Metrics and cross-validation.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

std::vector<size_t> predictions_in(const Data& data) {
  std::vector<size_t> trials;
  for (const Held& held : data.columns->all_marks()) {
    if (held.mark->kind == Mark::Kind::kPrediction) trials.push_back(held.mark->trial);
  }
  return trials;
}

bool may_be_labels(const Data& data, const Fit& fit) {
  if (data.shape < Data::Shape::kOneRow || !predictions_in(data).empty() || !fit.labels) {
    return false;
  }
  // Predictions worked out by hand, from the model's coefficients.
  if (std::ranges::any_of(data.columns->all_marks(),
                          [](const Held& held) { return held.mark->is_of_a_model; })) {
    return false;
  }
  return may_be_same_column(fit.labels->columns->flat(), data.columns->flat());
}

// An earlier score of the same rows has had a hand in these predictions.
void note_feedback(Interpreter& in, const Trial& trial, const Data& predictions) {
  Marks marks = predictions.columns->all_marks();
  marks.add(trial.features.columns->all_marks());
  for (const Held& held : marks.only(Mark::Kind::kScore)) {
    Trial& earlier = in.trace.trials[held.mark->trial];
    if (earlier.choice == Trial::Choice::kNone &&
        overlap(earlier.features.rows, trial.features.rows)) {
      earlier.choice = Trial::Choice::kFeedback;
    }
  }
}

// A forecast is made from no rows, or from the last that was fitted. The labels tell which it is
// of.
bool is_forecast_of(Rows labels, const Trial& trial, Rows fitted) {
  const Data& input = trial.features;
  if (trial.cross_validated || labels->front().source != fitted->front().source) return false;
  if (input.shape == Data::Shape::kOneRow) return !overlap(fitted, labels);
  return input.shape == Data::Shape::kMadeUp && !input.is_simulated;
}

// A new trial of the same predictions, on those of their rows that are left.
Marks try_again(Interpreter& in, const Data& predictions, const Node& site, Trial::Use use,
                bool by_threshold, Rows of_labels = nullptr) {
  Marks scores;
  size_t scoring = 0;
  for (const size_t index : predictions_in(predictions)) {
    Trial trial = in.trace.trials[index];
    const bool same_source = relate(trial.features.rows, predictions.rows) != Relation::kDisjoint;
    if (same_source && covers(trial.features.rows, predictions.rows) &&
        predictions.shape != Data::Shape::kOneRow) {
      trial.features.rows = predictions.rows;
    }
    if (of_labels != nullptr && is_forecast_of(of_labels, trial, in.trace.fits[trial.fit].rows)) {
      trial.features.rows = of_labels;
      trial.features.shape = Data::Shape::kRows;
      trial.features.called = Called::kNothing;
      trial.split.reset();
    }
    note_feedback(in, trial, predictions);
    trial.site = &site;
    trial.use = use;
    trial.scoring = scoring;
    trial.choice = by_threshold ? Trial::Choice::kThreshold : Trial::Choice::kNone;
    const size_t added = in.add_trial(std::move(trial));
    scoring = in.trace.trials[added].scoring;
    scores.add(in.heap.ledger.add({.kind = Mark::Kind::kScore, .site = &site, .trial = added}));
  }
  return scores;
}

Value score_estimator(Interpreter& in, Op op, const Call& call) {
  const Training rows = training_in(in, call, 1);
  // Displays of decision boundaries and partial dependence are given no labels.
  if (!is<Data>(rows.labels)) return in.unknown();
  const size_t first = in.trace.trials.size();
  Value score = in.call_method(in.as_given(call.argument(0, {"estimator"})), "score",
                               call.with({rows.features}));
  // Importances score the features. The model's own score is not shown.
  for (Trial& trial : std::span(in.trace.trials).subspan(first)) {
    trial.claims.in_sample = op == Op::kImportance;
  }
  return score;
}

Value booster(Interpreter& in, const Call& call) {
  Estimator model{.role = Op::kModel, .name = "train", .made_at = &call.site};
  Value parameters = in.as_given(call.argument(0, {"params"}));
  configure(in, model, std::vector{parameters}, {call.site});
  model.stops_early = stops_early(call);
  return in.heap.make(std::move(model));
}

Training booster_training(Interpreter& in, const Call& call) {
  const auto* first = as<Data>(call.argument(0));
  Value set = first != nullptr && first->labels != nullptr
                  ? call.argument(0)
                  : in.as_given(call.argument(1, {"dtrain", "train_set", "pool"}));
  Value labels = is<Data>(set) ? as<Data>(set)->labels : nullptr;
  return {set, labels != nullptr ? labels : in.unknown()};
}

}  // namespace

bool compare_with_labels(Interpreter& in, std::span<const Data> operands, const Node& site) {
  for (const Data& predictions : operands) {
    const std::vector<size_t> trials = predictions_in(predictions);
    if (trials.empty() || predictions.is_error || !predictions.columns->open.empty()) continue;
    const Fit& fit = in.trace.fits[in.trace.trials[trials[0]].fit];
    if (std::ranges::none_of(operands,
                             [&](const Data& other) { return may_be_labels(other, fit); })) {
      continue;
    }
    const bool counts_hits =
        predictions.shape == Data::Shape::kOneRow && (site.text == "==" || site.text == "!=");
    try_again(in, predictions, site, counts_hits ? Trial::Use::kScored : Trial::Use::kCompared,
              false);
    return true;
  }
  return false;
}

Data score_of(Interpreter& in, const Data& predictions, const Node& site, bool by_threshold,
              Rows of_labels) {
  return summary(in.heap,
                 try_again(in, predictions, site, Trial::Use::kScored, by_threshold, of_labels));
}

Value score_predictions(Interpreter& in, const Call& call) {
  const std::vector<Value> arguments = call.all_arguments();
  Value chosen = nullptr;
  size_t newest = 0;
  // The labels may be a column of a frame that holds older predictions.
  for (Value argument : arguments) {
    const std::optional<Data> data = data_in(in.heap, argument);
    const std::vector<size_t> trials = data ? predictions_in(*data) : std::vector<size_t>();
    if (trials.empty() || trials.back() < newest) continue;
    chosen = argument;
    newest = trials.back();
  }
  if (chosen == nullptr) return nullptr;
  const bool labels_vary =
      std::ranges::any_of(arguments, [&](Value other) { return other != chosen && other->varies; });
  const auto labels = std::ranges::find_if(
      arguments, [&](Value other) { return other != chosen && is<Data>(other); });
  return in.heap.make(score_of(
      in, as_data(in.heap, chosen), call.site,
      chosen->varies && !labels_vary && as_data(in.heap, chosen).shape == Data::Shape::kRows,
      labels == arguments.end() ? nullptr : as<Data>(*labels)->rows));
}

Value cross_validate(Interpreter& in, Value estimator, Training training, Value splitter,
                     const Call& call) {
  Heap& heap = in.heap;
  const Data features = as_data(heap, training.features);
  if (const auto* listed = as<List>(splitter); listed && !listed->exact) splitter = nullptr;
  const Cut* cut = is<Folds>(splitter) ? as<Folds>(splitter)->cut
                                       : fold_cut(heap, splitter, features.rows, call.site);
  const auto side_of = [&](Value whole, int side) {
    Value part = heap.make(narrowed(heap, as_data(heap, whole), {cut, side}));
    part->print = mix(heap.print(whole), side);
    part->varies = whole->varies;
    return part;
  };
  const size_t first = in.trace.trials.size();
  const Heap::Checkpoint before = heap.checkpoint();
  Call fit = call.with({side_of(training.features, 0)});
  if (training.labels != nullptr) fit.positional.push_back(side_of(training.labels, 0));
  in.call_method(estimator, "fit", fit);
  Value predictions =
      in.call_method(estimator, "predict", call.with({side_of(training.features, 1)}));
  heap.undo(before);
  for (Trial& trial : std::span(in.trace.trials).subspan(first)) trial.cross_validated = true;
  return predictions;
}

Value scoring_call(Interpreter& in, Op op, const Call& call) {
  if (op == Op::kMetric) {
    Value score = score_predictions(in, call);
    return score != nullptr ? score : in.heap.make(summary(in.heap, {}));
  }
  if (op == Op::kLossFunction) return loss_of(in, call);
  if (op == Op::kImportance || op == Op::kDisplay) return score_estimator(in, op, call);
  if (op == Op::kTrainBooster) {
    Value model = booster(in, call);
    fit_model(in, model, booster_training(in, call), call);
    return model;
  }
  Value predictions = op == Op::kCrossValidateBooster
                          ? cross_validate(in, booster(in, call), booster_training(in, call),
                                           call.keyword("folds"), call)
                          : cross_validate(in, in.as_given(call.argument(0, {"estimator"})),
                                           training_in(in, call, 1), call.keyword("cv"), call);
  Data data = as_data(in.heap, predictions);
  if (op != Op::kCrossPredict) return in.heap.make(score_of(in, data, call.site));
  data.rows = as_data(in.heap, training_in(in, call, 1).features).rows;
  return in.heap.make(data);
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
