#pragma once

#include <deque>
#include <stdexcept>
#include <unordered_set>

#include "assay/code/flow/value.h"

namespace assay::code {

// Following a script could take for ever, as running it could.
struct TooMuchWork : std::runtime_error {
  TooMuchWork() : std::runtime_error("too much work") {}
};

// Owns every value of one run through a script. Changes in place can be undone, for branches.
class Heap {
 public:
  using Changes = std::vector<std::pair<Value, Object>>;

  Value make(Content content);
  Value number(std::optional<double> value);
  Value text(std::optional<std::string_view> value);
  Value list(std::vector<Value> items) { return make(List{std::move(items)}); }
  Scope* scope(Scope* outer);
  size_t size() const { return objects_.size(); }
  std::string_view keep(std::string_view text) { return *texts_.emplace(text).first; }
  ColumnsPtr share(Columns columns);

  // A print that nothing else has.
  Print unique() { return mix(++uniques_, print_of("unique")); }
  Print print(Value value);

  void change(Value value, Content content);
  void set_variable(Scope& scope, std::string_view name, Value value);

  struct Checkpoint {
    size_t changes;
    size_t objects;
  };
  Checkpoint checkpoint();
  // Returns what was undone: the last state of each value that is older than the checkpoint.
  Changes undo(Checkpoint since);
  void forget_checkpoints();

  // Work is counted in steps, never in time, so that a result is the same on every machine.
  void allow(size_t steps) { steps_left_ = steps; }
  size_t steps_left() const { return steps_left_; }
  void spend(size_t steps);

  RowSets rows;
  Ledger ledger;

 private:
  std::deque<Object> objects_;
  std::deque<Scope> scopes_;
  std::unordered_set<std::string> texts_;
  Changes journal_;
  size_t open_checkpoints_ = 0;
  size_t steps_left_ = 0;
  uint64_t uniques_ = 0;
};

}  // namespace assay::code
