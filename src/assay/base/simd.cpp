#include "assay/base/simd.h"

#include <algorithm>

#include <fmt/core.h>
#include <hwy/targets.h>

#include "assay/base/error.h"
#include "assay/base/text.h"

namespace assay {

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    names.push_back(lower_ascii(hwy::TargetName(target)));
  }
  return names;
}

void force_simd_target(std::string_view name) {
  hwy::DisableTargets(0);
  const std::vector<std::string> names = simd_targets();
  const auto found = std::ranges::find(names, lower_ascii(name));
  if (found == names.end()) {
    throw Error("UNKNOWN_SIMD_TARGET",
                fmt::format("This machine has no SIMD target {}.", quote(name)),
                fmt::format("ASSAY_SIMD takes one of {}.", quote_all(names, names.size())));
  }
  // Better targets have lower bits.
  hwy::DisableTargets(hwy::SupportedAndGeneratedTargets()[found - names.begin()] - 1);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

}  // namespace assay
