#pragma once

// Runs a script on what is known of its values, not on the values: an abstract interpreter.

#include <functional>
#include <map>
#include <unordered_set>

#include "assay/code/flow/data.h"
#include "assay/code/flow/trace.h"

namespace assay::code {

struct Call {
  const Node& site;
  std::string_view name{};
  std::vector<Value> positional{};  // A library's method has its receiver first.
  std::vector<std::pair<std::string_view, Value>> keywords{};
  bool has_more = false;  // A `*args` or `**kwargs` could not be spread.
  Variation varies{};     // An argument does.
  Print print = 0;        // Of the function and its arguments.

  static constexpr size_t kByNameOnly = SIZE_MAX;
  // Null if it was not given, or is None.
  Value argument(size_t position, std::initializer_list<std::string_view> names = {}) const;
  Value keyword(std::string_view wanted) const { return argument(kByNameOnly, {wanted}); }
  bool is_set(std::string_view flag) const { return truth_of(keyword(flag)).value_or(false); }
  std::vector<Value> all_arguments() const;
  // The same call with other positional arguments and no keywords.
  Call with(std::vector<Value> arguments) const {
    return {.site = site, .name = name, .positional = std::move(arguments), .print = print};
  }
};

struct ForwardPass {
  Value network = nullptr;
  Value features = nullptr;
  Value labels = nullptr;
};

// What a script's imports refer to.
class Importer {
 public:
  virtual ~Importer() = default;
  // Null unless it is among the scripts being checked.
  virtual const Program* find(const Program& importer, std::string_view module) const = 0;
  // Whether it is of the user's own project all the same.
  virtual bool is_beside(const Program& importer, std::string_view module) const = 0;
};

class Interpreter {
 public:
  // Where the arms of a branch cannot be made one, the arm `preferred_arm` is followed further.
  Interpreter(const Program& program, const Importer& importer, size_t preferred_arm)
      : program_(&program), importer_(importer), preferred_arm_(preferred_arm) {}

  void run();
  // Whether a run that prefers the next arm would see something new.
  bool has_other_paths() const { return has_other_paths_; }

  // For the library's functions.
  Value call(Value callee, const Call& call);
  Value call_method(Value receiver, std::string_view name, Call call);
  // Calls it as a tuner calls its objective: on each of some items, or else on unknown values.
  void call_as_tuner(Value objective, const Node& site, Value items = nullptr);
  // That of the innermost loop or tuner.
  Variation present_variation() const {
    return Variation(running_loops_.empty() ? nullptr : running_loops_.back());
  }
  Value unknown(Print print = 0);
  Value as_given(Value argument) const { return argument == nullptr ? none_ : argument; }
  List items_of(Value iterable, const Node& site);
  // What is put in a list under a condition is some of the rows, not all.
  Value as_collected(Value item, const Node& site);
  bool is_older_than_the_loop(Value value) const {
    return !running_loops_.empty() && value->age < running_loops_.back()->objects_before;
  }
  bool is_in_summarised_loop() const { return summarised_loops_ > 0; }
  // Says so if data is given to a function of the user's own whose file is not being checked.
  void note_unseen_function(std::string_view path, const Node& site);
  size_t add_trial(Trial trial);
  void say_not_checked(const Node& site, std::string_view reason);

  Heap heap;
  Trace trace;
  std::vector<ForwardPass> forward_passes;
  std::unordered_map<Print, Value> files;  // What the script wrote, by the print of the path.

 private:
  enum class Exit : uint8_t { kNone, kLoop, kFunction };

  struct Frame {
    Scope* scope = nullptr;
    const Function* function = nullptr;
    Value self = nullptr;
    Value returned = nullptr;
    Value yielded = nullptr;
    size_t returns = 0;
  };

  // Keeps our own stack within a worker thread's.
  class Nested {
   public:
    explicit Nested(size_t& depth) : depth_(depth) {
      if (depth_ == kDeepest) throw TooMuchWork();
      ++depth_;
    }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --depth_; }

   private:
    static constexpr size_t kDeepest = 600;
    size_t& depth_;
  };

  // What the operands of the expression under way have in common.
  struct Inputs {
    Print print = 0;
    Variation varies{};
  };

  // interpreter.cpp
  void run_guarded(const Node& site, const std::function<void()>& work);
  void run_uncalled();

  // set_aside.cpp
  void note_named_part(Value part);
  std::optional<size_t> fit_beside(const Data& held_out);
  void try_what_was_set_aside();

  // statements.cpp
  void execute(const Node& statement);
  void execute_block(const Node& block);
  void note_claims(const Node& statement, size_t first_score);
  Value define_function(const Node& node);
  void define_class(const Node& node);

  // imports.cpp
  Value run_module(const Program& program);
  Value import_module(std::string_view name);
  void import(const Node& node);
  void import_from(const Node& node);

  // assignments.cpp
  Value look_up(std::string_view name);
  void bind(std::string_view name, Value value);
  void assign(const Node& target, Value value);
  void unpack(const Node& targets, Value value);
  std::vector<Value> parts_by_name(const Node& targets, Value value);
  Value augment(const Node& node);
  void remove(const Node& target);

  // control.cpp
  Value branch(const Node& node);
  void note_test(Value condition, const Node& arm);
  Value as_decided(Value value);
  void begin_loop();
  void end_loop();
  Value run_arm(const Node& arm);
  Value run_arms(std::span<const std::pair<Print, const Node*>> arms);
  // False if the body was run for items that stand for the real ones.
  bool iterate(const Node& target, Value iterable, const std::function<void()>& body);
  void repeat(const Node& node);
  Value comprehend(const Node& node);
  void comprehend_from(const Node& node, size_t clause, List& items);
  Value comprehend_names(const Node& node, const Names& names);

  // expressions.cpp
  Value evaluate(const Node& node);
  Value evaluate_kind(const Node& node);
  Value perform(const Node& node);
  Value note_use(Value value);
  Value format(const Node& node);
  Value make_list(const Node& node);
  Value make_dict(const Node& node);
  Value binary(const Node& node);
  std::vector<Value> keys_of(const Node& subscript);
  Value get_attribute(Value object, const Node& node);
  Value bound(Value object, Value found);

  // calls.cpp
  Value evaluate_call(const Node& node);
  Call arguments_of(const Node& node);
  Value call_function(Value function, Value self, const Call& call);
  void bind_parameters(const Function& function, const Call& call, Scope& scope);
  Value absent_argument(std::string_view name, Value fallback, const Call& call);
  void leave_with(Value value);
  void yield(const Node& node);

  // instances.cpp
  Value library_part(Value instance);
  Value instantiate(Value type, const Call& call);
  Value call_inherited(Value instance, std::string_view name, Call call);
  Value call_own_model(Value instance, Value method, const Call& call);
  Value call_instance(Value instance, const Call& call);
  Value call_super(std::string_view name, const Call& call);

  const Program* program_;
  const Importer& importer_;
  size_t preferred_arm_;
  bool has_other_paths_ = false;

  Value none_ = nullptr;
  Frame frame_;
  Exit exit_ = Exit::kNone;
  Inputs inputs_;
  size_t depth_ = 0;
  size_t repetitions_ = 1;  // How often the loops that were unrolled run the present line.
  size_t summarised_loops_ = 0;
  std::deque<Loop> loops_;
  std::vector<Loop*> running_loops_;
  size_t steps_left_ = 0;
  const Node* top_statement_ = nullptr;
  std::vector<const Node*> calls_;  // The functions under way.
  std::vector<Print> arms_;
  std::vector<Data> tests_;  // The conditions of those arms.
  size_t arms_outside_loop_ = 0;
  std::unordered_map<Print, bool> assumed_;  // Conditions of which only one side was kept.
  std::vector<size_t> scores_in_statement_;
  Claims claims_before_;  // Of a heading printed just before.
  std::map<const Program*, Value> modules_;
  std::vector<Value> definitions_;
  std::vector<Value> named_parts_;  // Sides of splits that are called train, test or the like.
  std::unordered_set<const Node*> called_;
  std::unordered_set<std::string_view> unseen_modules_;
};

}  // namespace assay::code
