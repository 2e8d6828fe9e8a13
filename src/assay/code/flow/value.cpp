#include "assay/code/flow/value.h"

namespace assay::code {

std::optional<bool> truth_of(const Object* value) {
  if (as<None>(value)) return false;
  if (const auto number = number_in(value)) return *number != 0;
  if (const auto text = text_in(value)) return !text->empty();
  if (const List* list = as<List>(value); list && list->exact) return !list->items.empty();
  if (as<Estimator>(value) || as<Function>(value)) return true;
  return std::nullopt;
}

std::optional<std::vector<std::string>> texts_in(const Object* value) {
  if (const auto text = text_in(value)) return std::vector{std::string(*text)};
  const List* list = as<List>(value);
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
