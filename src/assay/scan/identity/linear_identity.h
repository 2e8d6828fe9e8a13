#pragma once

#include <optional>
#include <span>
#include <vector>

#include "assay/scan/context.h"
#include "assay/scan/identity/target_formula.h"

namespace assay {

enum class Closeness { kNearly, kInMostRows, kExact };

// The target as a weighted sum of several features, or a product of their powers.
struct LinearIdentity {
  std::vector<const Feature*> terms{};
  std::vector<double> weights{};
  TermScale scale = TermScale::kPlain;
  Closeness closeness = Closeness::kNearly;
  size_t rows = 0;  // Those in which every term is filled.
  size_t exceptions = 0;
  double r_squared = 0;
  // See stats/chance.h; the choice of terms is paid for. Rows with equal terms count once in the
  // first, since free weights fit any few patterns, and each for itself in the second.
  double surprise = 0;
  double surprise_by_rows = 0;
};

// The closest one among `features` that chance hardly explains. It is screened on a sample and
// verified on all rows.
std::optional<LinearIdentity> find_linear_identity(const Scan& scan,
                                                   std::span<const Feature* const> features);

}  // namespace assay
