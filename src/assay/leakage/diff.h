#pragma once

#include "assay/finding/diff.h"

namespace assay {

// Whether the leakage got better or worse between two audits. docs/ci.md has the rules.
Diff diff_audits(const Report& before, const Report& after);

}  // namespace assay
