// Pipelines, unions, column transformers and searches.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

bool is_sampler(Value step) {
  const auto* estimator = as<Estimator>(step);
  return estimator != nullptr &&
         (estimator->role == Op::kOversampler || estimator->role == Op::kUndersampler);
}

Value pass_through(Interpreter& in, Value step, Training training, bool fits, const Call& call) {
  if (is<Text>(step) || is<None>(step)) return training.features;
  if (!fits) return in.call_method(step, "transform", call.with({training.features}));
  return in.call_method(step, "fit_transform",
                        call.with({training.features, in.as_given(training.labels)}));
}

Value pipeline_call(Interpreter& in, Op op, const Estimator& pipeline, const Call& call) {
  Training training = training_in(in, call, 1);
  if (pipeline.steps.empty() || op == Op::kInvert) return training.features;
  const bool fits = op <= Op::kFitResample;
  for (const Step& step : std::span(pipeline.steps).first(pipeline.steps.size() - 1)) {
    if (!is_sampler(step.estimator)) {
      training.features = pass_through(in, step.estimator, training, fits, call);
    } else if (fits) {
      const List pair =
          *as<List>(in.call_method(step.estimator, "fit_resample",
                                   call.with({training.features, in.as_given(training.labels)})));
      training = {pair.items[0], pair.items[1]};
    }
  }
  Value last = pipeline.steps.back().estimator;
  if (is<Text>(last) || is<None>(last)) return training.features;
  Call inner = call.with({training.features});
  if (training.labels != nullptr) inner.positional.push_back(training.labels);
  // `model__eval_set=...` goes to the step untransformed.
  for (const auto& [name, value] : call.keywords) {
    if (const size_t at = name.rfind("__"); at != std::string_view::npos) {
      inner.keywords.emplace_back(name.substr(at + 2), value);
    }
  }
  const size_t first_fit = in.trace.fits.size();
  Value result = in.call_method(last, call.name, inner);
  for (Fit& fit : std::span(in.trace.fits).subspan(first_fit)) {
    fit.settings = mix(fit.settings, pipeline.settings);
    fit.varies |= pipeline.settings_vary;
    if (pipeline.tuned_on != nullptr) fit.tuned_on = pipeline.tuned_on;
  }
  return op == Op::kFit ? call.positional[0] : result;
}

Value parallel_call(Interpreter& in, Op op, const Estimator& composite, const Call& call) {
  const Training training = training_in(in, call, 1);
  if (op > Op::kApplyFitted) return op == Op::kInvert ? training.features : in.heap.make(Names{});
  const Data whole = as_data(in.heap, training.features);
  Columns remainder = *whole.columns;
  std::vector<Data> parts;
  for (const Step& step : composite.steps) {
    Data taken = composite.role == Op::kUnion ? whole : with_columns(in.heap, whole, remainder);
    if (step.columns != nullptr) {
      taken = select_columns(in, whole, step.columns, true);
      const auto names = texts_in(step.columns);
      if (!names) remainder = *blurred(in.heap, whole).columns;
      for (const std::string& name : names.value_or(std::vector<std::string>())) {
        remainder.drop(name);
      }
    }
    if (text_in(step.estimator) == "drop") continue;
    Value result = pass_through(in, step.estimator, {in.heap.make(taken), training.labels},
                                op <= Op::kFitResample, call);
    parts.push_back(as_data(in.heap, result));
  }
  if (op == Op::kFit) return call.positional[0];
  Value result = in.heap.make(parts.empty() ? whole : side_by_side(in.heap, parts));
  std::get<Data>(result->content).is_frame = false;
  result->print = mix(in.heap.print(training.features), composite.settings);
  return result;
}

Value search_call(Interpreter& in, Op op, Estimator search, const Call& call) {
  Call inner = call;
  inner.positional.erase(inner.positional.begin());
  if (op != Op::kFit) {
    return in.call_method(search.best ? search.best : search.steps[0].estimator, call.name, inner);
  }
  const Training training = training_in(in, call, 1);
  const size_t first = in.trace.trials.size();
  cross_validate(in, search.steps[0].estimator, training, search.splitter, call);
  if (in.trace.trials.size() > first) {
    search.search = in.trace.trials.size() - 1;
    in.trace.trials.back().use = Trial::Use::kMonitored;
    in.trace.trials.back().choice = Trial::Choice::kSearch;
    Fit& fit = in.trace.fits[in.trace.trials.back().fit];
    fit.settings = mix(fit.settings, search.settings);
  }
  search.tuned_on = in.heap.ledger.add({.kind = Mark::Kind::kTuning,
                                        .site = &call.site,
                                        .name = std::string(search.name),
                                        .rows = as_data(in.heap, training.features).rows});
  search.best = clone_of(in.heap, search.steps[0].estimator);
  if (auto* best = std::get_if<Estimator>(&search.best->content)) {
    best->settings = mix(best->settings, search.settings);
    best->tuned_on = search.tuned_on;
  }
  in.call_method(search.best, "fit", inner);
  if (search.search) {
    in.trace.fits[in.trace.trials[*search.search].fit].settings = in.trace.fits.back().settings;
  }
  in.heap.change(call.positional[0], std::move(search));
  return call.positional[0];
}

}  // namespace

Value composite_call(Interpreter& in, Op op, const Call& call) {
  const Estimator composite = *as<Estimator>(call.positional[0]);
  if (composite.role == Op::kSearch) return search_call(in, op, composite, call);
  return composite.role == Op::kPipeline ? pipeline_call(in, op, composite, call)
                                         : parallel_call(in, op, composite, call);
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
