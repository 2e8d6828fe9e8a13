#include "assay/finding/finding.h"

#include <array>

namespace assay {

std::string_view name_of(Severity severity) {
  constexpr std::array kNames = {"low", "medium", "high", "critical"};
  return kNames.at(static_cast<size_t>(severity));
}

std::string_view name_of(Basis basis) {
  constexpr std::array kNames = {"proved", "measured", "suspected"};
  return kNames.at(static_cast<size_t>(basis));
}

std::string_view name_of(Category category) {
  constexpr std::array kNames = {"target_leakage", "time",       "split",
                                 "privacy",        "identifier", "evaluation",
                                 "data_quality",   "code",       "governance"};
  return kNames.at(static_cast<size_t>(category));
}

}  // namespace assay
