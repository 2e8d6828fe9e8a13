#include "assay/finding/code.h"

#include <array>

#include <fmt/core.h>

namespace assay {

std::string place_of(const Location& location) {
  if (location.cell == 0) return fmt::format("{}:{}", location.file, location.line);
  return fmt::format("{}:cell {}:{}", location.file, location.cell, location.line);
}

std::string_view name_of(TriedOn rows) {
  constexpr std::array kNames = {"held_out", "training", "unknown"};
  return kNames.at(static_cast<size_t>(rows));
}

}  // namespace assay
