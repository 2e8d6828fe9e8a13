#include "assay/finding/config_lines.h"

#include <fmt/ranges.h>

#include "assay/base/text.h"

namespace assay {

std::string line_to_accept(std::span<const std::string> columns, const DataSummary& data) {
  std::vector<std::string> names = data.forbidden;
  names.insert(names.end(), columns.begin(), columns.end());
  for (std::string& name : names) name = yaml_string(name);
  return fmt::format("forbidden_after_prediction: [{}]", fmt::join(names, ", "));
}

std::string line_to_dismiss(std::span<const Suspect> suspects, const DataSummary& data) {
  auto known = data.known;
  for (const Suspect& suspect : suspects) {
    if (suspect.basis == Basis::kProved) continue;
    for (const std::string& column : suspect.columns) known.emplace_back(column, "");
  }
  if (known.size() == data.known.size()) return {};
  std::vector<std::string> entries;
  entries.reserve(known.size());
  for (const auto& [column, reason] : known) {
    entries.push_back(fmt::format("{}: {}", yaml_string(column), yaml_string(reason)));
  }
  return fmt::format("known_before_prediction: {{{}}}", fmt::join(entries, ", "));
}

}  // namespace assay
