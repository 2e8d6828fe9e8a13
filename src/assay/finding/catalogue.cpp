#include "assay/finding/catalogue.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"

namespace assay {

const Rule* find_rule(std::span<const Rule* const> rules, std::string_view code) {
  const auto found = std::ranges::find(rules, lower_ascii(code),
                                       [](const Rule* rule) { return lower_ascii(rule->code); });
  return found == rules.end() ? nullptr : *found;
}

std::string suggest_rule(std::span<const Rule* const> rules, std::string_view code) {
  std::vector<std::string> codes(rules.size());
  std::ranges::transform(rules, codes.begin(), &Rule::code);
  const auto nearest = nearest_name(code, codes);
  return nearest ? fmt::format("Did you mean {}?", *nearest) : "See assay rules for the codes.";
}

}  // namespace assay
