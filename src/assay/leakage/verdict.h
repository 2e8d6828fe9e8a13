#pragma once

#include <span>
#include <vector>

#include "assay/contract/config.h"
#include "assay/finding/audit.h"

namespace assay {

// Sets the verdict and the headline from the audit's measurements, and returns the findings through
// which they reach the outcome.
std::vector<Finding> reach_verdict(Audit& audit, const DamageThresholds& thresholds);

// A critical finding of another rule about target, time or split fails the audit at any tier, and
// an open question about a leak leaves it inconclusive.
void overrule_verdict(Audit& audit, std::span<const Finding> others);

}  // namespace assay
