#pragma once

#include <span>
#include <vector>

#include "assay/leakage/suspects/field.h"

namespace assay {

extern const Rule kPurePocket;

// A column whose pockets are sought, and the columns that it was made from.
struct PocketSource {
  const View* view;
  Field::Views parts;
};

// Pockets whose purity a model of the other columns did not expect.
std::vector<Accusation> find_pockets(Field& field, std::span<const PocketSource> sources);

}  // namespace assay
