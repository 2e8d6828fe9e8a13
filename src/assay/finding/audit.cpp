#include "assay/finding/audit.h"

#include <array>

namespace assay {

std::string_view evidence_level(Tier tier) {
  constexpr std::array kNames = {"SCREENED", "AUDITED", "CERTIFIED"};
  return kNames.at(static_cast<size_t>(tier));
}

std::string_view name_of(Damage damage) {
  constexpr std::array kNames = {"low", "high", "severe"};
  return kNames.at(static_cast<size_t>(damage));
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array kNames = {
      "NOT_MEASURED", "UNCONFIRMED_LOW_DAMAGE", "UNCONFIRMED_HIGH_DAMAGE",
      "TRUSTED",      "INCONCLUSIVE",           "RISKY",
      "FAILED"};
  return kNames.at(static_cast<size_t>(verdict));
}

std::string_view name_of(FoldScheme scheme) {
  constexpr std::array kNames = {"forward", "forward_entities_apart", "grouped", "copies_together",
                                 "stratified"};
  return kNames.at(static_cast<size_t>(scheme));
}

std::string_view name_of(Window window) {
  constexpr std::array kNames = {"pooled", "latest", "inside_latest", "across_time"};
  return kNames.at(static_cast<size_t>(window));
}

}  // namespace assay
