#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace assay {

// The model that an audit fits.
struct Estimator {
  // Its name, then any settings that are not the defaults. Equal texts mean equal models.
  std::string text = "histgb";
  uint64_t seed = 0;
};

struct Config;

// The one that `name` (--estimator) gives, or else the config. Throws Error.
Estimator choose_estimator(const std::optional<std::string>& name, const Config& config,
                           uint64_t seed);

}  // namespace assay
