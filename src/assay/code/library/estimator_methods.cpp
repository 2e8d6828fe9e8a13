// Methods of estimators that hold no others.

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

bool is_composite(Op role) { return role >= Op::kPipeline && role <= Op::kSearch; }

Value transform_with(Interpreter& in, Value transformer, Value input, const Call& call) {
  const Estimator estimator = *as<Estimator>(transformer);
  if (is<Function>(estimator.function)) return in.call(estimator.function, call.with({input}));
  if (estimator.fit) in.trace.fits[*estimator.fit].only_transforms = true;
  Data data = derived(as_data(in.heap, input));
  if (estimator.role == Op::kVectorizer) data = without_origins(in.heap, data);
  if (estimator.learned != nullptr) data = with_mark(in.heap, data, estimator.learned);
  // category_encoders returns frames; the others, arrays.
  data.is_frame &= estimator.name.ends_with("Encoder");
  if (estimator.works_in_place && is<Data>(input) && !as<Data>(input)->is_frame)
    in.heap.change(input, data);
  Value result = in.heap.make(data);
  result->print = mix(in.heap.print(input), estimator.settings);
  result->varies = input->varies | estimator.settings_vary;
  return result;
}

Value resampled(Interpreter& in, const Estimator& sampler, Training training, const Call& call) {
  Call named = call.with({});
  named.name = sampler.name;
  const Rows rows = as_data(in.heap, training.features).rows;
  std::vector<Value> results;
  for (Value input : {training.features, in.as_given(training.labels)}) {
    const Data data = derived(as_data(in.heap, input));
    results.push_back(in.heap.make(
        sampler.role == Op::kOversampler ? with_copies(in.heap, data, rows, named) : data));
    results.back()->print = mix(in.heap.print(input), sampler.settings);
  }
  return in.heap.list(std::move(results));
}

Value batches(Interpreter& in, Value generator, const Call& call) {
  const Training training = training_in(in, call, 1);
  Value source = is<Text>(training.features) ? in.unknown(in.heap.print(training.features))
                                             : training.features;
  Data data = as_data(in.heap, transform_with(in, generator, source, call));
  if (call.name != "flow") data = blurred(in.heap, data);
  data.labels = call.name == "flow" ? training.labels : nullptr;
  data.has_own_labels = true;
  if (const auto subset = text_in(call.keyword("subset"))) {
    const Cut* cut =
        in.heap.rows.cut(print_of("subset"), {.kind = Cut::Kind::kDrawn, .site = &call.site});
    data = narrowed(in.heap, data, {cut, subset == "training" ? 0 : 1});
  }
  return in.heap.make(data);
}

Value folds_of(Interpreter& in, const Call& call) {
  const Data data = as_data(in.heap, in.as_given(call.argument(1, {"X"})));
  return in.heap.make(
      Folds{data.rows, fold_cut(in.heap, call.positional[0], data.rows, call.site)});
}

Value reconfigured(Interpreter& in, Op op, const Call& call) {
  Estimator changed = *as<Estimator>(call.positional[0]);
  if (op == Op::kResetWeights) {
    changed.cuts_before = in.heap.rows.cut_count();
    changed.learned = nullptr;
  } else {
    configure(in, changed, std::span(call.positional).subspan(1), call);
  }
  in.heap.change(call.positional[0], std::move(changed));
  return call.positional[0];
}

}  // namespace

Value estimator_call(Interpreter& in, Op op, const Call& call) {
  if (op == Op::kSplit) return folds_of(in, call);
  Value self = call.positional[0];
  const Estimator estimator = *as<Estimator>(self);
  if (op == Op::kConfigure || op == Op::kResetWeights) return reconfigured(in, op, call);
  if (op == Op::kItself) {
    return call.name == "get_best_models" ? in.heap.make(List{{self}, false}) : self;
  }
  if (op == Op::kBatches) return batches(in, self, call);
  if (is_composite(estimator.role)) return composite_call(in, op, call);
  const Training training = training_in(in, call, 1);
  if (op == Op::kFitResample) return resampled(in, estimator, training, call);
  if (op <= Op::kFitPredict) fit_model(in, self, training, call);
  switch (op) {
    case Op::kFit:
      return self;
    case Op::kFitTransform:
    case Op::kApplyFitted:
      return transform_with(in, self, training.features, call);
    case Op::kInvert:
      return in.heap.make(derived(as_data(in.heap, training.features)));
    case Op::kScore:
      return in.heap.make(score_of(in, *as<Data>(predict_with(in, self, training.features, call)),
                                   call.site, estimator.settings_vary));
    case Op::kWhatWasLearned:
      return in.heap.make(summary(in.heap, estimator.learned && estimator.learned->supervised
                                               ? Marks(estimator.learned)
                                               : Marks()));
    default:
      return predict_with(in, self, training.features, call);
  }
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
