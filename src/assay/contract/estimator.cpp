#include "assay/contract/estimator.h"

#include "assay/base/error.h"

namespace assay {

Estimator choose_estimator(const std::optional<std::string>& name, const Config& /*config*/,
                           uint64_t seed) {
  if (name && name != "histgb") throw Error("BAD_OPTION", "--estimator can only be histgb.");
  return {.seed = seed};
}

}  // namespace assay
