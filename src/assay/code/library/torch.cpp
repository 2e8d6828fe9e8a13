// PyTorch has no fit: a network is fitted on the rows whose outputs reach a `backward`.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {

Value forward(Interpreter& in, Value network, const Call& call) {
  const std::optional<Data> input = data_in(in.heap, call.argument(0));
  if (!input) return in.unknown();
  Value features = in.heap.make(*input);
  const size_t trial = in.trace.trials.size();
  const Data output = *as<Data>(predict_with(in, network, features, call));
  // A training loop reports its running loss, whatever it calls it.
  if (trial < in.trace.trials.size()) {
    in.trace.trials[trial].claims.in_sample = !is_held_out(input->called);
  }
  const Mark* pass = in.heap.ledger.add(
      {.kind = Mark::Kind::kForward, .site = &call.site, .trial = in.forward_passes.size()});
  in.forward_passes.push_back({network, features});
  return in.heap.make(with_mark(in.heap, output, pass));
}

Value loss_of(Interpreter& in, const Call& call) {
  const std::optional<Data> output = data_in(in.heap, call.argument(0, {"input"}));
  if (!output) return in.unknown();
  Marks marks = output->columns->all_marks().only(Mark::Kind::kForward);
  if (!marks.empty()) in.forward_passes[marks.last()->trial].labels = call.argument(1, {"target"});
  if (const auto* score = as<Data>(score_predictions(in, call))) {
    marks.add(score->columns->rest.marks);
  }
  return in.heap.make(summary(in.heap, marks));
}

Value backward(Interpreter& in, const Call& call) {
  const Marks passes = subject_of(in, call).columns->all_marks().only(Mark::Kind::kForward);
  const ForwardPass pass = passes.empty() ? ForwardPass() : in.forward_passes[passes.last()->trial];
  if (pass.network == nullptr || !is<Estimator>(pass.network) ||
      is_blank(*as<Data>(pass.features))) {
    in.say_not_checked(
        call.site, "This training loop was not followed: its network or its data is out of sight.");
  } else {
    fit_model(in, pass.network, {pass.features, pass.labels}, call.with({}));
  }
  return nullptr;
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
