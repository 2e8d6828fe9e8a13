#pragma once

// Columns of two values that each rule a class of the target in.

#include <optional>
#include <span>
#include <vector>

#include "assay/scan/context.h"

namespace assay {

// Whether it has two values, or one and empty cells.
bool is_flag(const Feature& feature);

enum class FlagForm {
  kOneHot,     // A flag for each class, or for all but one.
  kSomeHot,    // A flag for each of several classes.
  kAnyOf,      // A class is where any of the flags is set.
  kExclusive,  // No two flags meet, and none meets the other classes.
};

struct FlagIdentity {
  FlagForm form = FlagForm::kOneHot;
  std::vector<const Feature*> flags{};
  size_t label = 0;     // The class that the flags rule in, for the last two forms.
  size_t covered = 0;   // Rows in which a flag is set.
  size_t rows = 0;      // Of that class, or of the table.
  double surprise = 0;  // Of the first two forms; see stats/chance.h.
};

std::optional<FlagIdentity> find_flag_identity(const Scan& scan,
                                               std::span<const Feature* const> features);

// Whether `terms` may only pick out some of a few groups of rows, which would fit any target that
// is constant in each: the table's other flags continue the same category, or come in few patterns.
bool may_pick_groups(const Scan& scan, std::span<const Feature* const> terms);

}  // namespace assay
