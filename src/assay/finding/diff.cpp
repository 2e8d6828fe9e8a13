#include "assay/finding/diff.h"

#include <array>

namespace assay {

std::string_view name_of(Change change) {
  constexpr std::array kNames = {"better", "within_noise", "no_better", "worse", "not_comparable"};
  return kNames.at(static_cast<size_t>(change));
}

}  // namespace assay
