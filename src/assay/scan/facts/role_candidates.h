#pragma once

// Features that look like an entity or a time, by their values and the general words of their
// names.

#include <vector>

#include "assay/scan/context.h"

namespace assay {

struct EntityCandidate {
  const Feature* feature = nullptr;
  int points = 0;
  size_t values = 0;
  // How much less the target differs between two rows of one value than between rows of
  // neighbouring values, from 0 to 1. Zero unless that is beyond chance.
  double clustering = 0;
};

struct RoleCandidates {
  std::vector<EntityCandidate> entities{};  // The best first. Empty for a role that was given.
  std::vector<const Feature*> times{};
};

RoleCandidates find_role_candidates(const Scan& scan);

}  // namespace assay
