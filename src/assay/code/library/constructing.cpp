// Making estimators, and what their arguments tell.

#include <algorithm>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

constexpr int kDeepestNesting = 8;

bool is_stopping_option(std::string_view name, Value value) {
  const bool names_it = name.starts_with("early_stopping_round") || name == "od_wait" ||
                        name == "od_type" || name == "use_best_model";
  return names_it && truth_of(value).value_or(true);
}

bool holds_stopper(Value value, int depth) {
  if (const auto* callback = as<Estimator>(value)) {
    return callback->role == Op::kStopper && callback->stops_early;
  }
  if (depth == 2) return false;
  if (const auto* list = as<List>(value)) {
    return std::ranges::any_of(list->items,
                               [&](Value item) { return holds_stopper(item, depth + 1); });
  }
  const auto* dict = as<Dict>(value);
  return dict != nullptr && std::ranges::any_of(dict->entries, [](const auto& entry) {
           return is_stopping_option(text_in(entry.first).value_or(""), entry.second);
         });
}

Marks learned_by_layers(Value value) {
  Marks marks;
  for (Value layer : is<List>(value) ? as<List>(value)->items : std::vector{value}) {
    if (const auto* output = as<Data>(layer)) {
      marks.add(output->columns->all_marks().only(Mark::Kind::kFitted));
    }
    const auto* step = as<Estimator>(layer);
    if (step != nullptr && step->learned != nullptr && !step->fit) marks.add(step->learned);
  }
  return marks;
}

// `("name", step)`, `("name", step, columns)`, `(step, columns)` or the step alone.
Step step_in(Value item, bool takes_columns) {
  const auto* tuple = as<List>(item);
  if (tuple == nullptr || tuple->items.size() < 2) return {.estimator = item};
  const bool is_named = !takes_columns || tuple->items.size() == 3;
  return {.name = is_named ? text_in(tuple->items[0]).value_or("") : "",
          .estimator = tuple->items[is_named ? 1 : 0],
          .columns = takes_columns ? tuple->items.back() : nullptr};
}

std::vector<Step> steps_in(Interpreter& in, Op role, const Call& call) {
  const bool takes_columns = role == Op::kColumnTransformer;
  Value listed = call.argument(0, {"steps", "transformers", "transformer_list"});
  const List items = call.name.starts_with("make_")
                         ? List{call.positional}
                         : library_items(in, in.as_given(listed), call.site);
  std::vector<Step> steps;
  steps.reserve(items.items.size());
  for (Value item : items.items) steps.push_back(step_in(item, takes_columns));
  Value remainder = call.keyword("remainder");
  if (remainder != nullptr && text_in(remainder) != "drop") {
    steps.push_back({.estimator = remainder});
  }
  return steps;
}

// `y ~ a + np.log(b)`: its words are the columns.
void read_formula(Interpreter& in, Estimator& model, const Call& call) {
  Heap& heap = in.heap;
  const Data data = as_data(heap, in.as_given(call.argument(1, {"data"})));
  const std::string_view formula = text_in(call.argument(0, {"formula"})).value_or("");
  const size_t tilde = std::min(formula.find('~'), formula.size());
  const std::array sides{names_in(formula.substr(0, tilde)), names_in(formula.substr(tilde))};
  if (sides[0].empty() || sides[1].empty()) {
    model.features = heap.make(blurred(heap, data));
    model.labels = heap.make(with_flow(heap, data, {}));
    return;
  }
  model.features = heap.make(with_columns(heap, data, heap.ledger.pick(*data.columns, sides[1])));
  model.labels = heap.make(with_flow(heap, data, heap.ledger.pick(*data.columns, sides[0][0])));
  model.formula_columns = heap.make(Names{as<Data>(model.features)->columns});
}

Value clone_within(Heap& heap, Value value, int depth) {
  if (const auto* instance = as<Namespace>(value);
      instance && instance->kind == Namespace::Kind::kInstance) {
    Scope* scope = heap.scope(nullptr);
    scope->bases = instance->scope->bases;
    for (const auto& [name, variable] : instance->scope->variables) {
      heap.set_variable(*scope, name, as<Variable>(variable)->value);
    }
    return heap.make(Namespace{instance->kind, scope});
  }
  Content content = value->content;
  if (auto* data = std::get_if<Data>(&content)) *data = derived(*data);
  if (auto* estimator = std::get_if<Estimator>(&content); estimator && depth < kDeepestNesting) {
    for (Step& step : estimator->steps) {
      step.estimator = clone_within(heap, step.estimator, depth + 1);
    }
  }
  Value copy = heap.make(std::move(content));
  copy->print = heap.print(value);
  copy->varies = value->varies;
  return copy;
}

}  // namespace

std::vector<std::string> names_in(std::string_view formula) {
  std::vector<std::string> names;
  for (size_t at = 0; at < formula.size();) {
    const size_t end = std::min(formula.find_first_of(" ~+-*/:(),=<>!&|'\"`", at), formula.size());
    const bool is_function = end < formula.size() && formula[end] == '(';
    const bool is_number = formula[at] >= '0' && formula[at] <= '9';
    if (end > at && !is_function && !is_number) names.emplace_back(formula.substr(at, end - at));
    at = end + 1;
  }
  return names;
}

Value clone_of(Heap& heap, Value value) { return clone_within(heap, value, 0); }

bool stops_early(const Call& call) {
  return std::ranges::any_of(call.all_arguments(),
                             [](Value value) { return holds_stopper(value, 0); }) ||
         std::ranges::any_of(call.keywords, [](const auto& one) {
           return is_stopping_option(one.first, one.second);
         });
}

void configure(Interpreter& in, Estimator& estimator, std::span<const Value> positional,
               const Call& call) {
  Print sum = 0;  // Keywords may come in any order.
  const auto take = [&](Print name, Value value) {
    if (value == nullptr) return;
    const auto* inner = as<Estimator>(value);
    sum += mix(name, inner != nullptr ? inner->settings : in.heap.print(value));
    estimator.settings_vary |= inner != nullptr ? inner->settings_vary : value->varies;
    const Mark* tuning =
        is<Data>(value) ? as<Data>(value)->columns->rest.marks.first(Mark::Kind::kTuning) : nullptr;
    if (tuning != nullptr) estimator.tuned_on = tuning;
    if (estimator.role == Op::kNetwork) estimator.layers.add(learned_by_layers(value));
  };
  for (Value value : positional) take(sum, value);
  for (const auto& [name, value] : call.keywords) {
    if (!names_a_run_option(name)) take(print_of(name), value);
  }
  estimator.settings = mix(estimator.settings, sum);
  estimator.stops_early |= stops_early(call);
}

Value construct(Interpreter& in, Op role, const Call& call) {
  Estimator made{.role = role,
                 .name = call.name,
                 .made_at = &call.site,
                 .settings = print_of(call.name),
                 .cuts_before = in.heap.rows.cut_count()};
  configure(in, made, call.positional, call);
  switch (role) {
    case Op::kPipeline:
    case Op::kUnion:
    case Op::kColumnTransformer:
      made.steps = steps_in(in, role, call);
      break;
    case Op::kSearch:
      made.steps = {{.estimator = in.as_given(call.argument(0, {"estimator"}))}};
      made.splitter = call.keyword("cv");
      break;
    case Op::kLabelsFirstModel:
      made.labels = call.argument(0, {"endog"});
      made.features = call.argument(1, {"exog"});
      // A series that is forecast from its own past.
      if (!is<Data>(made.features) && made.labels != nullptr) {
        made.features = in.heap.make(with_flow(in.heap, as_data(in.heap, made.labels), {}));
      }
      break;
    case Op::kFormulaModel:
      read_formula(in, made, call);
      break;
    case Op::kFolds:
    case Op::kShuffledFolds:
      made.shuffles =
          role == Op::kShuffledFolds || truth_of(call.argument(1, {"shuffle"})).value_or(false);
      made.settings = mix(made.settings, in.heap.print(call.keyword("random_state")));
      break;
    case Op::kStopper:
      made.stops_early = (call.name != "ModelCheckpoint" || call.is_set("save_best_only")) &&
                         text_in(call.keyword("monitor")).value_or("val").starts_with("val");
      break;
    case Op::kImageGenerator:
      made.learns_statistics = call.is_set("featurewise_center") ||
                               call.is_set("featurewise_std_normalization") ||
                               call.is_set("zca_whitening");
      break;
    case Op::kTransformer:
      if (text_in(call.keyword("strategy")) == "constant") made.role = Op::kStateless;
      made.works_in_place = truth_of(call.keyword("copy")) == false;
      break;
    case Op::kVectorizer:
    case Op::kCategoryEncoder:
      // It is told what it would learn. Tf-idf still has its weights to learn.
      if ((call.keyword("vocabulary") && call.name == "CountVectorizer") ||
          is<List>(call.keyword("categories")))
        made.role = Op::kStateless;
      break;
    case Op::kSupervisedTransformer:
      if (const auto* model = as<Estimator>(call.argument(0, {"estimator"}));
          model && call.is_set("prefit"))
        made.learned = model->learned;
      break;
    case Op::kStateless:
      made.function = call.name == "FunctionTransformer" ? call.argument(0, {"func"}) : nullptr;
      break;
    default:
      // CatBoost keeps its best round on the evaluation set unless it is told not to.
      made.stops_early |=
          call.name.starts_with("CatBoost") && call.keyword("use_best_model") == nullptr;
      break;
  }
  return in.heap.make(std::move(made));
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
