#include "assay/contract/dataset.h"

#include <algorithm>
#include <array>

namespace assay {

std::string_view name_of(Part part) {
  constexpr std::array kNames = {"training", "validation", "test", "unassigned", "left out"};
  return kNames.at(static_cast<size_t>(part));
}

std::string_view Dataset::role_of(size_t column) const {
  if (std::ranges::binary_search(forbidden, column)) return "forbidden";
  if (std::ranges::binary_search(features, column)) return "feature";
  if (column == target.column) return "target";
  if (entities && column == entities->column) return "entity";
  if (periods && column == periods->column) return "time";
  if (split && column == split->column) return "split";
  return column == available_until ? "available_until" : "horizon";
}

const KnownColumn* Dataset::find_known(std::string_view name) const {
  const auto found = std::ranges::find_if(
      known, [&](const KnownColumn& entry) { return table.column(entry.column).name() == name; });
  return found == known.end() ? nullptr : &*found;
}

std::vector<std::string> Dataset::names_of(std::span<const size_t> columns) const {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(),
                         [&](size_t column) { return table.column(column).name(); });
  return names;
}

}  // namespace assay
