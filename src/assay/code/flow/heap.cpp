#include "assay/code/flow/heap.h"

#include <bit>

namespace assay::code {
namespace {

size_t weight_of(const Content& content) {
  if (const auto* list = std::get_if<List>(&content)) return 1 + (list->items.size() / 16);
  if (const auto* dict = std::get_if<Dict>(&content)) return 1 + (dict->entries.size() / 8);
  if (const auto* data = std::get_if<Data>(&content)) return data->rows->size();
  return 1;
}

}  // namespace

Value Heap::make(Content content) {
  spend(weight_of(content));
  const auto age = static_cast<uint32_t>(objects_.size());
  return &objects_.emplace_back(Object{.content = std::move(content), .age = age});
}

Value Heap::number(std::optional<double> value) {
  Value made = make(Number{value});
  if (value) made->print = mix(std::bit_cast<uint64_t>(*value), 1);
  return made;
}

Value Heap::text(std::optional<std::string_view> value) {
  Value made = make(Text{value});
  if (value) made->print = print_of(*value);
  return made;
}

Scope* Heap::scope(Scope* outer) {
  return &scopes_.emplace_back(Scope{.outer = outer, .age = make(None{})->age});
}

ColumnsPtr Heap::share(Columns columns) {
  spend(1 + (columns.weight() / 12));
  return std::make_shared<const Columns>(std::move(columns));
}

Print Heap::print(Value value) {
  if (value == nullptr) return 0;
  if (value->print == 0) value->print = unique();
  return value->print;
}

void Heap::change(Value value, Content content) {
  // Whatever a script does to them, others rely on these staying what they are.
  const bool is_fixed =
      is<None>(value) || is<Function>(value) || is<Namespace>(value) || is<Estimator>(value);
  if (is_fixed && content.index() != value->content.index()) return;
  spend(weight_of(content));
  if (open_checkpoints_ > 0) journal_.emplace_back(value, *value);
  value->content = std::move(content);
  value->print = unique();
}

void Heap::set_variable(Scope& scope, std::string_view name, Value value) {
  Value& variable = scope.variables[name];
  if (variable == nullptr) {
    variable = make(Variable{nullptr, scope.is_local});
    variable->age = scope.age;  // It has been there as long as its scope, unbound.
  }
  change(variable, Variable{value, scope.is_local});
}

Heap::Checkpoint Heap::checkpoint() {
  ++open_checkpoints_;
  return {journal_.size(), objects_.size()};
}

Heap::Changes Heap::undo(Checkpoint since) {
  --open_checkpoints_;
  Changes last;
  std::unordered_set<Value> seen;
  for (size_t at = since.changes; at < journal_.size(); ++at) {
    auto& [value, before] = journal_[at];
    if (value->age >= since.objects || !seen.insert(value).second) continue;
    last.emplace_back(value, std::move(*value));
    *value = std::move(before);
  }
  journal_.resize(since.changes);
  return last;
}

void Heap::forget_checkpoints() {
  open_checkpoints_ = 0;
  journal_.clear();
}

void Heap::spend(size_t steps) {
  if (steps > steps_left_) {
    steps_left_ = 0;
    throw TooMuchWork();
  }
  steps_left_ -= steps;
}

}  // namespace assay::code
