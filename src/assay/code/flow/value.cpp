#include "assay/code/flow/value.h"

namespace assay::code {

Value value_in(const Scope& scope, std::string_view name) {
  const auto found = scope.variables.find(name);
  return found == scope.variables.end() ? nullptr : as<Variable>(found->second)->value;
}

Value member(Value object, std::string_view name) {
  constexpr size_t kMostClasses = 64;
  std::vector<Value> queue{object};
  for (size_t at = 0; at < queue.size() && at < kMostClasses; ++at) {
    const auto* space = as<Namespace>(queue[at]);
    if (space == nullptr) continue;
    if (Value found = value_in(*space->scope, name)) return found;
    queue.insert(queue.end(), space->scope->bases.begin(), space->scope->bases.end());
  }
  return nullptr;
}

std::optional<bool> truth_of(const Object* value) {
  if (is<None>(value)) return false;
  if (const auto number = number_in(value)) return *number != 0;
  if (const auto text = text_in(value)) return !text->empty();
  if (const auto* list = as<List>(value); list && list->exact) return !list->items.empty();
  if (is<Estimator>(value) || is<Function>(value)) return true;
  return std::nullopt;
}

std::optional<std::vector<std::string>> texts_in(const Object* value) {
  if (const auto text = text_in(value)) return std::vector{std::string(*text)};
  const auto* list = as<List>(value);
  if (list == nullptr || !list->exact) return std::nullopt;
  std::vector<std::string> texts;
  for (const Object* item : list->items) {
    const auto text = text_in(item);
    if (!text) return std::nullopt;
    texts.emplace_back(*text);
  }
  return texts;
}

}  // namespace assay::code
