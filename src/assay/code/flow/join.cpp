#include "assay/code/flow/join.h"

#include <algorithm>

#include "assay/code/flow/data.h"

// NOLINTBEGIN(misc-no-recursion): bounded by `depth_`.
namespace assay::code {
namespace {

// Of two values of different kinds, the greater is kept.
int substance_of(const Content& content) {
  if (std::holds_alternative<None>(content)) return 0;
  if (std::holds_alternative<Number>(content) || std::holds_alternative<Text>(content)) return 1;
  const auto* data = std::get_if<Data>(&content);
  if (data != nullptr && data->shape < Data::Shape::kOneRow) return 2;
  return std::holds_alternative<Estimator>(content) ? 4 : 3;
}

}  // namespace

Value Join::of(Value preferred, Value other) {
  constexpr int kDeepest = 6;
  if (preferred == nullptr || other == nullptr) return preferred == nullptr ? other : preferred;
  const bool alike =
      preferred == other || (preferred->print != 0 && preferred->print == other->print);
  if (alike || depth_ == kDeepest) return preferred;
  const bool both_data = is<Data>(preferred) && is<Data>(other);
  const int lead = substance_of(preferred->content) - substance_of(other->content);
  if (!both_data && preferred->content.index() != other->content.index()) {
    // `scaler = None` on one side decides later branches too.
    lost_ |= is<None>(preferred) || is<None>(other) || lead == 0;
    return lead >= 0 ? preferred : other;
  }
  if (is<Estimator>(preferred) || is<Namespace>(preferred) || is<Function>(preferred)) {
    lost_ = true;
    return preferred;
  }
  ++depth_;
  Value joined = heap_.make(of(preferred->content, other->content));
  --depth_;
  joined->varies = preferred->varies | other->varies;
  return joined;
}

Content Join::of(const Content& preferred, const Content& other) {
  if (preferred.index() != other.index()) {
    return substance_of(preferred) >= substance_of(other) ? preferred : other;
  }
  if (const auto* variable = std::get_if<Variable>(&preferred)) {
    return Variable{of(variable->value, std::get<Variable>(other).value), variable->is_local};
  }
  if (const auto* data = std::get_if<Data>(&preferred)) {
    return of_data(*data, std::get<Data>(other));
  }
  if (const auto* list = std::get_if<List>(&preferred)) {
    return of_lists(*list, std::get<List>(other));
  }
  if (const auto* dict = std::get_if<Dict>(&preferred)) {
    return of_dicts(*dict, std::get<Dict>(other));
  }
  if (std::holds_alternative<Number>(preferred)) return Number{};
  if (const auto* text = std::get_if<Text>(&preferred)) {
    Text either{.chosen_by = text->chosen_by};
    either.chosen_by.add(std::get<Text>(other).chosen_by);
    return either;
  }
  if (std::holds_alternative<Names>(preferred)) return Names{};
  if (const auto* estimator = std::get_if<Estimator>(&preferred)) {
    const auto& second = std::get<Estimator>(other);
    if (!estimator->learned) return second;
    lost_ |= second.learned != nullptr && second.learned != estimator->learned;
  }
  return preferred;
}

Content Join::of_data(const Data& preferred, const Data& other) {
  if (preferred.shape != other.shape || preferred.is_summary()) {
    return combined(heap_, std::vector{preferred, other});
  }
  // Code that we do not follow may have been run on one side only.
  const bool same_rows =
      (covers(preferred.rows, other.rows) || covers(other.rows, preferred.rows)) &&
      std::ranges::none_of(sides_apart(preferred.rows, other.rows), &Side::is_followed) &&
      std::ranges::none_of(sides_apart(other.rows, preferred.rows), &Side::is_followed);
  if (!same_rows) {
    lost_ = true;
    return preferred;
  }
  if (preferred.columns == other.columns) return preferred;
  return with_columns(heap_, preferred, either(*preferred.columns, *other.columns));
}

Content Join::of_lists(const List& preferred, const List& other) {
  List joined = preferred;
  if (preferred.exact && other.exact && preferred.items.size() == other.items.size()) {
    for (size_t at = 0; at < other.items.size(); ++at) {
      joined.items[at] = of(preferred.items[at], other.items[at]);
    }
    return joined;
  }
  joined.exact = false;
  heap_.spend(preferred.items.size() * other.items.size() / 256);
  for (Value item : other.items) {
    if (std::ranges::count(preferred.items, item) == 0) joined.items.push_back(item);
  }
  return joined;
}

Content Join::of_dicts(const Dict& preferred, const Dict& other) {
  Dict joined = preferred;
  joined.exact = preferred.exact && other.exact && preferred.entries.size() == other.entries.size();
  heap_.spend(preferred.entries.size() * other.entries.size() / 256);
  for (const auto& [key, value] : other.entries) {
    const auto same = std::ranges::find(joined.entries, key->print,
                                        [](const auto& entry) { return entry.first->print; });
    if (same == joined.entries.end()) {
      joined.entries.emplace_back(key, value);
    } else {
      same->second = of(same->second, value);
    }
  }
  return joined;
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
