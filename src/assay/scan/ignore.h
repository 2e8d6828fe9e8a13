#pragma once

#include <span>
#include <vector>

#include "assay/contract/config.h"
#include "assay/contract/dataset.h"
#include "assay/table/table.h"

namespace assay {

// One entry for each column of each `ignore` entry. Throws Error, with the line.
std::vector<Ignored> resolve_ignores(std::span<const Ignore> entries, const Table& table,
                                     std::span<const Rule* const> rules);

// Moves each finding that an entry silences to that entry. One that accuses several columns needs
// an entry for each.
void set_aside_ignored(std::vector<Finding>& findings, std::span<Ignored> ignored);

// Moves to new entries each suspicion of a leak whose columns are all declared known before the
// prediction. A proof stays.
void set_aside_vouched(std::vector<Finding>& findings, const Dataset& data,
                       std::vector<Ignored>& ignored);

}  // namespace assay
