#include <algorithm>
#include <filesystem>

#include "assay/code/flow/interpreter.h"
#include "assay/code/library/library.h"

// NOLINTBEGIN(misc-no-recursion): `evaluate` bounds the depth.
namespace assay::code {
namespace {

// A hundred times what the longest real script that we have met takes.
constexpr size_t kStepsForAScript = 3'000'000;
constexpr size_t kStepsForANode = 20;
constexpr size_t kStepsForAStatement = 1'000'000;

bool is_compound(const Node& node) {
  using enum Syntax;
  return node.kind == kBlock || node.kind == kIf || node.kind == kFor || node.kind == kWhile ||
         node.kind == kFunction || node.kind == kClass;
}

// The words with which a statement shows or stores a result; not those of its inputs.
void read_labels(const Node& node, bool is_target, Claims& claims) {
  const bool is_label =
      node.kind == Syntax::kString || node.kind == Syntax::kKeyword ||
      (is_target && (node.kind == Syntax::kName || node.kind == Syntax::kAttribute));
  if (is_label) claims.read(node.text);
  if (node.kind == Syntax::kSubscript && !is_target) return;
  const bool stores = node.kind == Syntax::kAssign || node.kind == Syntax::kAugment ||
                      (node.kind == Syntax::kCall && node[0].text == "append");
  for (size_t at = 0; at < node.children.size(); ++at) {
    read_labels(node[at], is_target || (stores && at == 0), claims);
  }
}

bool is_heading(const Node& statement) {
  return statement.kind == Syntax::kCall && statement[0].text == "print" &&
         statement.children.size() == 2 && statement[1].kind == Syntax::kString;
}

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
  tested = {};
  steps_left_ -= allowed - heap.steps_left();
}

Value Interpreter::run_module(const Program& program) {
  if (const auto found = modules_.find(&program); found != modules_.end()) return found->second;
  const Frame frame = std::exchange(frame_, {heap.scope(nullptr)});
  const Program* importer = std::exchange(program_, &program);
  const size_t definitions = definitions_.size();
  Value module = modules_[&program] = heap.make(Namespace{Namespace::Kind::kModule, frame_.scope});
  bind("__name__", heap.text("module"));
  for (const Node* statement : program.statements) {
    execute(*statement);
    exit_ = Exit::kNone;
  }
  definitions_.resize(definitions);  // Its own check runs those that nobody calls.
  program_ = importer;
  frame_ = frame;
  return module;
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

void Interpreter::execute(const Node& statement) {
  const size_t first_score = scores_in_statement_.size();
  const Inputs inputs = inputs_;
  evaluate(statement);
  inputs_ = inputs;
  if (is_compound(statement)) return;
  note_claims(statement, first_score);
  claims_before_ = {};
  if (is_heading(statement)) claims_before_.read(statement[1].text);
}

void Interpreter::execute_block(const Node& block) {
  for (const Node* statement : block.children) {
    if (exit_ != Exit::kNone) break;
    execute(*statement);
  }
}

// The scores that a statement computed or used are shown as whatever its words say.
void Interpreter::note_claims(const Node& statement, size_t first_score) {
  if (scores_in_statement_.size() == first_score) return;
  Claims claims = claims_before_;
  read_labels(statement, false, claims);
  if (frame_.function != nullptr && names_a_metric(frame_.function->node->text)) {
    claims.read(frame_.function->node->text);
  }
  heap.spend((scores_in_statement_.size() - first_score) / 8);
  for (size_t at = first_score; at < scores_in_statement_.size(); ++at) {
    trace.trials[scores_in_statement_[at]].claims.add(claims);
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

void Interpreter::note_unseen_function(std::string_view path, const Node& site) {
  const std::string_view module = path.substr(0, path.rfind('.'));
  if (!unseen_modules_.insert(module).second || !importer_.is_beside(*program_, path)) return;
  say_not_checked(site, std::string(path) +
                            " is given data, and was not followed. Name its file or folder too.");
}

Value Interpreter::import_module(std::string_view name) {
  constexpr size_t kLongestPath = 500;
  if (name.size() > kLongestPath) return unknown();
  const Program* program = is_known_library(name) ? nullptr : importer_.find(*program_, name);
  if (program != nullptr) return run_module(*program);
  Value symbol = heap.make(Symbol{heap.keep(name)});
  symbol->print = print_of(name);
  return symbol;
}

void Interpreter::import(const Node& node) {
  const std::string_view path = node.text;
  Value module = import_module(path);
  if (!node[0].empty()) {
    bind(node[0].text, module);
    return;
  }
  size_t end = path.size();
  for (size_t dot = path.rfind('.'); dot != std::string_view::npos;
       dot = path.rfind('.', dot - 1)) {
    Value package = import_module(path.substr(0, dot));
    if (const auto* own = as<Namespace>(package)) {
      heap.set_variable(*own->scope, path.substr(dot + 1, end - dot - 1), module);
    }
    module = package;
    end = dot;
  }
  bind(path.substr(0, end), module);
}

void Interpreter::import_from(const Node& node) {
  Value module = import_module(node.text);
  for (const Node* name : node.children) {
    const auto* own = as<Namespace>(module);
    if (name->text == "*") {
      if (own != nullptr && own->scope != frame_.scope) frame_.scope->bases.push_back(module);
      continue;
    }
    Value value = own == nullptr ? nullptr : member(module, name->text);
    if (value == nullptr) value = import_module(submodule(node.text, name->text));
    bind((*name)[0].text, value);
  }
}

Value Interpreter::define_function(const Node& node) {
  Function function{&node, frame_.scope};
  for (const Node* parameter : node[0].children) {
    function.defaults.push_back(parameter->kind == Syntax::kKeyword ? evaluate((*parameter)[0])
                                                                    : nullptr);
  }
  Value value = heap.make(std::move(function));
  value->print = heap.unique();
  if (node.text.empty()) return value;
  bind(node.text, value);
  if (calls_.empty()) definitions_.push_back(value);
  return value;
}

void Interpreter::define_class(const Node& node) {
  Scope* scope = heap.scope(frame_.scope);
  for (const Node* base : node[0].children) {
    if (base->kind != Syntax::kKeyword) scope->bases.push_back(evaluate(*base));
  }
  Value type = heap.make(Namespace{Namespace::Kind::kClass, scope});
  std::swap(frame_.scope, scope);
  execute(node[1]);
  std::swap(frame_.scope, scope);
  std::vector<Value> fields;
  for (const Node* statement : node[1].children) {
    if (statement->kind == Syntax::kAssign) fields.push_back(heap.text((*statement)[0].text));
    Value method = statement->kind == Syntax::kFunction ? member(type, statement->text) : nullptr;
    if (auto* function = method ? std::get_if<Function>(&method->content) : nullptr) {
      function->closure = frame_.scope;
      function->owner = type;
    }
  }
  heap.set_variable(*scope, "__annotations__", heap.list(std::move(fields)));
  bind(node.text, type);
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
