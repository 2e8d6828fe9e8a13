#include "assay/base/simd.h"

#include <algorithm>
#include <memory>

#include <fmt/core.h>
#include <hwy/targets.h>
#include <sys/mman.h>

#include "assay/base/error.h"
#include "assay/base/text.h"

namespace assay {

void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, memory, bytes)) {
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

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
