// Branches, loops and comprehensions.

#include <algorithm>

#include "assay/code/flow/interpreter.h"
#include "assay/code/flow/join.h"
#include "assay/code/library/library.h"

// NOLINTBEGIN(misc-no-recursion): `evaluate` bounds the depth.
namespace assay::code {
namespace {

// Loops over known items are unrolled, until they would run a line more often than this.
constexpr size_t kMostRepetitions = 256;

struct ArmResult {
  Value value;
  Heap::Changes changes;
  bool left_function;
};

// `not x` is the same question as `x`.
std::pair<const Node*, bool> without_negation(const Node& condition) {
  if (condition.kind == Syntax::kUnary && condition.text == "not") return {&condition[0], true};
  return {&condition, false};
}

// Gives each value that any arm changed the join of its states at the arms' ends.
void join_changes(Heap& heap, std::span<const ArmResult> results, Join& join) {
  std::vector<Value> changed;
  std::unordered_map<Value, std::vector<const Object*>> states;
  for (size_t arm = 0; arm < results.size(); ++arm) {
    for (const auto& [value, state] : results[arm].changes) {
      const auto [entry, is_new] = states.try_emplace(value, results.size(), value);
      heap.spend(is_new ? 1 + (results.size() / 8) : 0);
      if (is_new) changed.push_back(value);
      entry->second[arm] = &state;
    }
  }
  const bool all_left = std::ranges::all_of(results, &ArmResult::left_function);
  for (Value value : changed) {
    std::optional<Content> joined;
    for (size_t arm = 0; arm < results.size(); ++arm) {
      const Content& content = states[value][arm]->content;
      // The lines after the branch never see the locals of an arm that returned.
      const bool is_local = is<Variable>(value) && as<Variable>(value)->is_local;
      if (results[arm].left_function && is_local && !all_left) continue;
      joined = joined ? join.of(*joined, content) : content;
    }
    if (joined) heap.change(value, std::move(*joined));
  }
}

}  // namespace

Value Interpreter::branch(const Node& node) {
  std::vector<std::pair<Print, const Node*>> arms;
  const Node* last = node.children.back();
  const size_t tests = tests_.size();
  for (size_t at = 0; at + 1 < node.children.size(); at += 2) {
    const auto [condition, negated] = without_negation(node[at]);
    Value value = condition->empty() ? unknown() : evaluate(*condition);
    const Print question = heap.print(value);
    note_test(value, node[at + 1]);
    std::optional<bool> truth = truth_of(value);
    if (!truth && assumed_.contains(question)) truth = assumed_[question];
    if (truth && *truth != negated) {
      last = &node[at + 1];
      break;
    }
    if (!truth) arms.emplace_back(negated ? ~question : question, &node[at + 1]);
  }
  arms.emplace_back(0, last);
  Value value = arms.size() == 1 ? run_arm(*last) : as_decided(run_arms(arms));
  tests_.resize(tests);
  return value;
}

// A loop that tests a score of the model that it is training keeps or stops at the best so far.
void Interpreter::note_test(Value condition, const Node& arm) {
  const auto* data = as<Data>(condition);
  if (data == nullptr) return;
  tests_.push_back(*data);
  const auto keeps_or_stops = [](const Node* statement) {
    return statement->kind == Syntax::kAssign || statement->kind == Syntax::kLeaveLoop;
  };
  if (running_loops_.empty() || std::ranges::none_of(arm.children, keeps_or_stops)) return;
  for (const Held& held : data->columns->rest.marks.only(Mark::Kind::kScore)) {
    Trial& trial = trace.trials[held.mark->trial];
    if (trial.fit >= running_loops_.back()->fits_before && trial.choice != Trial::Choice::kSweep) {
      trial.choice = Trial::Choice::kBestSoFar;
    }
  }
}

// `1 if row.price > 40 else 0` is made from the price, and a name that is kept if a statistic is
// large was chosen by that statistic.
Value Interpreter::as_decided(Value value) {
  const auto* cell = as<Data>(value);
  const bool is_cell = cell != nullptr && cell->shape == Data::Shape::kOneRow;
  if (tests_.empty() || (!is<Number>(value) && !is<Text>(value) && !is_cell)) return value;
  std::vector<Data> cells;
  Marks statistics;
  for (const Data& data : tests_) {
    if (data.shape == Data::Shape::kOneRow) cells.push_back(data);
    statistics.add(data.columns->all_marks().only(Mark::Kind::kStatistic));
  }
  if (is_cell && statistics.empty()) return value;
  if (is_cell) cells = {*cell, summary(heap, statistics)};
  if (!cells.empty()) {
    Value decided = heap.make(combined(heap, cells));
    decided->varies = present_variation();
    return decided;
  }
  if (!is<Text>(value) || statistics.empty()) return value;
  Value name = heap.make(Text{text_in(value), statistics});
  name->print = heap.print(value);
  return name;
}

void Interpreter::begin_loop() {
  running_loops_.push_back(
      &loops_.emplace_back(Loop{running_loops_.size(), trace.fits.size(), heap.size()}));
}

void Interpreter::end_loop() {
  running_loops_.back()->is_running = false;
  running_loops_.pop_back();
}

Value Interpreter::run_arm(const Node& arm) {
  if (arm.kind != Syntax::kBlock) return evaluate(arm);
  execute(arm);
  return nullptr;
}

// Each arm has the print of its condition, inverted if that is negated, and the last has none.
Value Interpreter::run_arms(std::span<const std::pair<Print, const Node*>> arms) {
  std::vector<ArmResult> results;
  const size_t conditions = arms_.size();
  Exit common = Exit::kFunction;
  for (const auto& [condition, arm] : arms) {
    if (condition != 0) arms_.push_back(condition);
    const Heap::Checkpoint before = heap.checkpoint();
    Value value = run_arm(*arm);
    results.push_back({value, heap.undo(before), exit_ == Exit::kFunction});
    common = std::min(common, std::exchange(exit_, Exit::kNone));
    if (condition != 0) arms_.back() = ~condition;
  }
  arms_.resize(conditions);

  const size_t preferred = std::min(preferred_arm_, arms.size() - 1);
  std::swap(results[0], results[preferred]);
  Join join(heap);
  join_changes(heap, results, join);
  Value value = nullptr;
  for (const ArmResult& result : results) value = join.of(value, result.value);
  if (join.lost_something()) {
    has_other_paths_ |= preferred + 1 < arms.size();
    for (size_t arm = 0; arm <= preferred && arm + 1 < arms.size(); ++arm) {
      assumed_[arms[arm].first] = arm == preferred;
      assumed_[~arms[arm].first] = arm != preferred;
    }
  }
  exit_ = common;
  return value;
}

Value Interpreter::as_collected(Value item, const Node& site) {
  const auto* data = as<Data>(item);
  if (data == nullptr || data->shape != Data::Shape::kOneRow) return as_decided(item);
  Data some = *data;
  for (size_t at = arms_outside_loop_; at < arms_.size(); ++at) {
    const Print question = std::min(arms_[at], ~arms_[at]);
    const Cut* cut = heap.rows.cut(question, {.kind = Cut::Kind::kOpaque, .site = &site});
    some = narrowed(heap, some, {cut, arms_[at] == question ? 0 : 1});
  }
  Value collected = heap.make(some);
  collected->varies = item->varies;
  return collected;
}

List Interpreter::items_of(Value iterable, const Node& site) {
  List items = library_items(*this, iterable, site);
  const size_t most = std::max<size_t>(kMostRepetitions / repetitions_, 2);
  if (items.items.size() > most) {
    // Names of columns: any of them. Otherwise the first few stand for the rest.
    if (is<Text>(items.items[0])) return {{heap.text(std::nullopt)}, false};
    if (is<Number>(items.items[0])) return {{heap.number(std::nullopt)}, false};
    items.items.resize(most);
    items.exact = false;
  }
  if (items.items.empty() && !items.exact) items.items.push_back(unknown());
  return items;
}

bool Interpreter::iterate(const Node& target, Value iterable, const std::function<void()>& body) {
  const List items = items_of(iterable, target);
  const size_t repetitions = repetitions_;
  const size_t arms_outside_loop = std::exchange(arms_outside_loop_, arms_.size());
  repetitions_ = std::min(repetitions * std::max<size_t>(items.items.size(), 1), kMostRepetitions);
  summarised_loops_ += items.exact ? 0 : 1;
  begin_loop();
  for (Value item : items.items) {
    assign(target, as_loop_variable(*this, item, !items.exact || items.items.size() > 1));
    body();
    if (exit_ == Exit::kFunction && items.exact) break;
    exit_ = Exit::kNone;
  }
  end_loop();
  summarised_loops_ -= items.exact ? 0 : 1;
  repetitions_ = repetitions;
  arms_outside_loop_ = arms_outside_loop;
  return items.exact;
}

void Interpreter::repeat(const Node& node) {
  if (node.kind == Syntax::kFor) {
    iterate(node[0], evaluate(node[1]), [&] { execute(node[2]); });
    return;
  }
  evaluate(node[0]);
  ++summarised_loops_;
  begin_loop();
  execute(node[1]);
  end_loop();
  --summarised_loops_;
  exit_ = Exit::kNone;
}

Value Interpreter::comprehend(const Node& node) {
  if (node.children.size() < 2 || node[1].children.size() < 2) return unknown();
  Value iterable = evaluate(node[1][1]);
  Scope* outer = std::exchange(frame_.scope, heap.scope(frame_.scope));
  List items;
  Value result = nullptr;
  const auto* names = as<Names>(iterable);
  if (names != nullptr && node[0].kind == Syntax::kName && node[0].text == node[1][0].text) {
    result = comprehend_names(node, Names(*names));
  } else {
    items.exact &= iterate(node[1][0], iterable, [&] { comprehend_from(node, 2, items); });
  }
  frame_.scope = outer;
  if (result != nullptr) return result;
  if (node[0].kind != Syntax::kPair) return heap.make(std::move(items));
  return dict_of_pairs(heap, items);
}

void Interpreter::comprehend_from(const Node& node, size_t clause, List& items) {
  if (clause == node.children.size()) {
    items.items.push_back(as_collected(evaluate(node[0]), node));
    return;
  }
  const Nested nested(depth_);
  const Node& next = node[clause];
  if (next.kind == Syntax::kForClause) {
    const bool exact =
        iterate(next[0], evaluate(next[1]), [&] { comprehend_from(node, clause + 1, items); });
    items.exact &= exact;
    return;
  }
  Value condition = evaluate(next);
  const std::optional<bool> truth = truth_of(condition);
  if (truth == false) return;
  if (!truth) {
    items.exact = false;
    arms_.push_back(heap.print(condition));
  }
  const size_t tests = tests_.size();
  note_test(condition, next);
  comprehend_from(node, clause + 1, items);
  tests_.resize(tests);
  if (!truth) arms_.pop_back();
}

// `[c for c in df.columns if c not in skipped]`
Value Interpreter::comprehend_names(const Node& node, const Names& names) {
  Names kept = names;
  assign(node[1][0], heap.text(std::nullopt));
  std::vector<const Node*> tests(node.children.begin() + 2, node.children.end());
  while (!tests.empty()) {
    const Node& test = *tests.back();
    tests.pop_back();
    const bool is_binary = test.kind == Syntax::kBinary;
    if (is_binary && test.text == "and") {
      tests.insert(tests.end(), test.children.begin(), test.children.end());
    } else if (is_binary && test[0].text == node[0].text &&
               (test.text == "!=" || test.text == "not in")) {
      kept = without_names(heap, kept, evaluate(test[1]));
    } else {
      const auto* verdict = as<Data>(evaluate(test));
      kept.of = nullptr;
      if (verdict && verdict->is_summary()) kept.marks.add(verdict->columns->all_marks());
    }
  }
  return heap.make(std::move(kept));
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
