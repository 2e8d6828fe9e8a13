// Fits and predictions, which are what the trace records.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

bool is_transformer(Op role) { return role >= Op::kTransformer && role <= Op::kStateless; }

// A network that was made before the folds goes through all of them with its weights.
Rows rows_remembered(Heap& heap, const Estimator& model, Rows rows, const Call& call) {
  const bool goes_on = model.role == Op::kNetwork || call.name == "partial_fit";
  if (!goes_on) return rows;
  std::vector<Piece> pieces = *rows;
  for (Piece& piece : pieces) {
    std::erase_if(piece.sides, [&](Side side) {
      return model.role == Op::kNetwork && side.cut->kind == Cut::Kind::kFold &&
             !side.cut->draws_once && side.cut->id > model.cuts_before;
    });
  }
  rows = heap.rows.of(std::move(pieces));
  return model.learned == nullptr ? rows : heap.rows.chain(model.learned->rows, rows);
}

const Mark* learning(Heap& heap, const Estimator& estimator, Training training, const Call& call) {
  if (estimator.role == Op::kStateless ||
      (estimator.role == Op::kImageGenerator && !estimator.learns_statistics)) {
    return nullptr;
  }
  const Data features = as_data(heap, training.features);
  const bool is_unsupervised =
      estimator.role >= Op::kClusterer && estimator.role <= Op::kVectorizer;
  const bool supervised = training.labels != nullptr && !is_unsupervised &&
                          estimator.role != Op::kImageGenerator &&
                          estimator.role != Op::kCategoryEncoder;
  return heap.ledger.add({.kind = estimator.role == Op::kCategoryEncoder ? Mark::Kind::kVocabulary
                                                                         : Mark::Kind::kFitted,
                          .site = &call.site,
                          .name = std::string(estimator.name),
                          .rows = rows_remembered(heap, estimator, features.rows, call),
                          .supervised = supervised,
                          .is_of_a_model = estimator.role < Op::kClusterer,
                          .inputs = supervised ? as_data(heap, training.labels).columns : nullptr});
}

// `(X, y)`, `[(X, y), ...]`, `[(dataset, "name"), ...]` or datasets.
std::vector<Value> watched_sets(const Call& call) {
  Value given =
      call.argument(Call::kByNameOnly, {"eval_set", "validation_data", "evals", "valid_sets"});
  if (given == nullptr && call.name == "train") given = call.argument(3);
  const auto* list = as<List>(given);
  if (list == nullptr) return given == nullptr ? std::vector<Value>() : std::vector{given};
  if (list->items.empty()) return {};
  const auto* first = as<Data>(list->items[0]);
  if (call.keyword("validation_data") || (first != nullptr && first->labels == nullptr)) {
    return {list->items[0]};
  }
  std::vector<Value> sets;
  for (Value item : list->items) {
    const auto* pair = as<List>(item);
    sets.push_back(pair != nullptr && !pair->items.empty() ? pair->items[0] : item);
  }
  return sets;
}

void watch(Interpreter& in, const Estimator& model, size_t fit, const std::vector<Value>& sets,
           const Call& call) {
  const bool stops = (model.stops_early || stops_early(call) || call.name == "search") &&
                     truth_of(call.keyword("use_best_model")) != false;
  for (Value set : sets) {
    const Data features = as_model_input(in.heap, model.layers, as_data(in.heap, set));
    // The training rows are often watched beside the others.
    if (sets.size() > 1 && features.rows == in.trace.fits[fit].features.rows) continue;
    in.add_trial({.fit = fit,
                  .site = &call.site,
                  .features = features,
                  .use = Trial::Use::kMonitored,
                  .choice = stops ? Trial::Choice::kEarlyStopping : Trial::Choice::kNone,
                  .is_called_validation = stops || call.keyword("validation_data") != nullptr});
  }
}

}  // namespace

Training training_in(Interpreter& in, const Call& call, size_t first) {
  Value features =
      in.as_given(call.argument(first, {"X", "x", "data", "generator", "raw_documents", "dataframe",
                                        "directory", "train_set", "dtrain", "exog", "texts"}));
  Value labels = call.argument(first + 1, {"y", "Y", "label", "targets"});
  const auto* pair = as<List>(features);
  if (labels == nullptr && call.name == "from_tensor_slices" && pair && pair->items.size() == 2) {
    return {pair->items[0], pair->items[1]};
  }
  if (is<Number>(labels)) labels = nullptr;
  if (labels == nullptr && is<Data>(features)) labels = as<Data>(features)->labels;
  return {features, labels};
}

void fit_model(Interpreter& in, Value model, Training training, const Call& call) {
  Heap& heap = in.heap;
  Estimator fitted = *as<Estimator>(model);
  if (fitted.features != nullptr) training = {fitted.features, fitted.labels};
  if (is<None>(training.features)) return;
  std::vector<Value> watched = watched_sets(call);
  Data features = as_model_input(heap, fitted.layers, as_data(heap, training.features));
  std::optional<Data> labels =
      training.labels ? std::optional(as_data(heap, training.labels)) : std::nullopt;
  if (number_in(call.keyword("validation_split"))
              .value_or(call.keyword("validation_split") ? 1 : 0) != 0 &&
      watched.empty()) {
    const Cut* cut = heap.rows.cut(mix(print_of(features.rows), print_of("validation_split")),
                                   {.kind = Cut::Kind::kDrawn, .site = &call.site});
    watched.push_back(heap.make(narrowed(heap, features, {cut, 1})));
    features = narrowed(heap, features, {cut, 0});
    if (labels) labels = narrowed(heap, *labels, {cut, 0});
  }
  fitted.learned = learning(heap, fitted, {heap.make(features), training.labels}, call);
  const bool predicts = !is_transformer(fitted.role) || fitted.role == Op::kSupervisedTransformer;
  const bool is_supervised = labels || features.has_own_labels ||
                             (fitted.role >= Op::kNetwork && fitted.role <= Op::kFrameModel);
  fitted.fit.reset();
  if (predicts && is_supervised && fitted.role != Op::kClusterer &&
      fitted.role != Op::kImageGenerator) {
    fitted.fit = in.trace.fits.size();
    in.trace.fits.push_back({.site = &call.site,
                             .model = fitted.name,
                             .features = features,
                             .labels = labels,
                             .rows = fitted.learned->rows,
                             .settings = fitted.settings,
                             .features_print = heap.print(training.features),
                             .tuned_on = fitted.tuned_on,
                             .varies = training.labels && training.labels->varies
                                           ? fitted.settings_vary
                                           : fitted.settings_vary | training.features->varies,
                             .is_baseline = fitted.role == Op::kBaseline,
                             .only_transforms = fitted.role == Op::kSupervisedTransformer});
    const size_t trials = in.trace.trials.size();
    watch(in, fitted, *fitted.fit, watched, call);
    fitted.search =
        in.trace.trials.size() > trials ? std::optional(in.trace.trials.size() - 1) : std::nullopt;
  }
  heap.change(model, std::move(fitted));
}

Value predict_with(Interpreter& in, Value model, Value features, const Call& call) {
  const Estimator fitted = *as<Estimator>(model);
  if (is<None>(features) && call.keywords.empty() && fitted.features != nullptr) {
    features = fitted.features;
  }
  if (call.name.ends_with("forecast") || is<Number>(features) || is<Text>(features)) {
    features =
        call.keyword("exog") != nullptr ? call.keyword("exog") : in.heap.number(std::nullopt);
  }
  Data given = as_model_input(in.heap, fitted.layers, as_data(in.heap, features));
  if (fitted.formula_columns != nullptr) {
    given = select_columns(in, given, fitted.formula_columns, false);
  }
  Marks marks = fitted.learned != nullptr ? Marks(fitted.learned) : Marks();
  if (fitted.fit) {
    const size_t trial = in.add_trial({.fit = *fitted.fit, .site = &call.site, .features = given});
    marks.add(
        in.heap.ledger.add({.kind = Mark::Kind::kPrediction, .site = &call.site, .trial = trial}));
  }
  Data predictions = with_flow(in.heap, given, {marks});
  predictions.labels = nullptr;
  return in.heap.make(predictions);
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
