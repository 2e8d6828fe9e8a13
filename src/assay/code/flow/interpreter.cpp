// One run through a script, within a budget of steps.

#include "assay/code/flow/interpreter.h"

#include <algorithm>
#include <filesystem>

// NOLINTBEGIN(misc-no-recursion): `evaluate` bounds the depth.
namespace assay::code {
namespace {

// Far more than real training scripts take, and about a second of work.
constexpr size_t kStepsForAScript = 3'000'000;
constexpr size_t kStepsForANode = 20;
constexpr size_t kStepsForAStatement = 1'000'000;

std::unordered_set<std::string_view> names_called_in(const Program& program) {
  std::unordered_set<std::string_view> names;
  for (const Node& node : program.nodes) {
    if (node.kind == Syntax::kCall) names.insert(node[0].text);
  }
  return names;
}

// They fit and score on the same rows on purpose.
bool is_unit_test(const Node& function) {
  const std::string stem = std::filesystem::path(function.cell->script->path).stem().string();
  return function.text.starts_with("test") &&
         (stem.starts_with("test_") || stem.ends_with("_test"));
}

std::string_view name_of_definition(Value value) {
  const auto* function = as<Function>(value);
  return function == nullptr ? "" : function->node->text;
}

}  // namespace

void Interpreter::run() {
  steps_left_ = kStepsForAScript + (kStepsForANode * program_->nodes.size());
  heap.allow(kStepsForAStatement);
  none_ = heap.make(None{});
  frame_.scope = heap.scope(nullptr);
  bind("__name__", heap.text("__main__"));
  modules_[program_] = heap.make(Namespace{Namespace::Kind::kModule, frame_.scope});
  for (const Node* statement : program_->statements) {
    run_guarded(*statement, [&] { execute(*statement); });
  }
  run_uncalled();
  if (top_statement_ != nullptr) run_guarded(*top_statement_, [&] { try_what_was_set_aside(); });
}

void Interpreter::run_guarded(const Node& site, const std::function<void()>& work) {
  if (steps_left_ == 0) return;
  const size_t allowed = std::min(steps_left_, kStepsForAStatement);
  heap.allow(allowed);
  const Frame frame = frame_;
  const Program* program = program_;
  top_statement_ = &site;
  try {
    work();
  } catch (const TooMuchWork&) {
    const bool is_last = allowed == steps_left_ && heap.steps_left() == 0;
    trace.not_checked.push_back({describe_lines(*site.cell, site.first_line, site.last_line) +
                                     (is_last ? ", and all after" : ""),
                                 "It nests or repeats too much to be followed to its end."});
    trace.complete = false;
    heap.forget_checkpoints();
    frame_ = frame;
    program_ = program;
    summarised_loops_ = arms_outside_loop_ = 0;
    repetitions_ = 1;
    while (!running_loops_.empty()) end_loop();
    calls_.clear();
    arms_.clear();
  }
  exit_ = Exit::kNone;
  scores_in_statement_.clear();
  tests_.clear();
  steps_left_ -= allowed - heap.steps_left();
}

// A file of functions leaks as a script does. Those that call the others go first.
void Interpreter::run_uncalled() {
  const std::unordered_set<std::string_view> mentioned = names_called_in(*program_);
  std::vector<Value> definitions = definitions_;
  std::ranges::stable_partition(
      definitions, [&](Value one) { return !mentioned.contains(name_of_definition(one)); });
  std::unordered_map<Value, Value> instances;
  for (Value definition : definitions) {
    const Function function = *as<Function>(definition);
    if (called_.contains(function.node)) continue;
    if (is_unit_test(*function.node)) {
      trace.skipped_unit_tests = true;
      continue;
    }
    run_guarded(*function.node, [&] {
      const Call blind{.site = *function.node, .has_more = true};
      if (function.owner == nullptr) {
        const Heap::Checkpoint before = heap.checkpoint();
        begin_loop();  // It may be a tuner's objective.
        call_function(definition, nullptr, blind);
        end_loop();
        heap.undo(before);
        return;
      }
      Value& instance = instances[function.owner];
      if (instance == nullptr) instance = instantiate(function.owner, blind);
      if (!called_.contains(function.node)) call_method(instance, function.node->text, blind);
    });
  }
}

size_t Interpreter::add_trial(Trial trial) {
  heap.spend(4 + arms_.size());
  const size_t index = trace.trials.size();
  if (trial.prediction == 0) trial.prediction = index + 1;
  const Cut* split = split_between(trace.fits[trial.fit].features.rows, trial.features.rows);
  if (split != nullptr && !trial.split) trial.split = *split;
  if (trial.scoring == 0) trial.scoring = index + 1;
  if (trial.use == Trial::Use::kScored && trace.fits[trial.fit].varies &&
      trial.choice != Trial::Choice::kSearch && trial.choice != Trial::Choice::kEarlyStopping) {
    trial.choice = Trial::Choice::kSweep;
  }
  trial.rows_vary =
      heap.rows.vary(trial.features.rows) || heap.rows.vary(trace.fits[trial.fit].rows);
  trial.arms = arms_;
  if (!calls_.empty() && !is_compound(*top_statement_)) trial.called_from = top_statement_;
  if (trial.use == Trial::Use::kScored) scores_in_statement_.push_back(index);
  trace.trials.push_back(std::move(trial));
  return index;
}

void Interpreter::say_not_checked(const Node& site, std::string_view reason) {
  if (std::ranges::count(trace.not_checked, reason, &NotChecked::reason) != 0) return;
  trace.not_checked.push_back(
      {describe_lines(*site.cell, site.line, site.line), std::string(reason)});
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
