#pragma once

#include <span>
#include <string>
#include <vector>

#include "assay/contract/config.h"
#include "assay/table/table.h"

namespace assay {

// Throws an Error that says where the name was written and which column is nearest.
size_t find_column(const Table& table, const Declared& name);

// One entry a name, with lists between commas taken apart.
std::vector<Declared> split_lists(const Table& table, std::span<const Declared> names);

struct ForbiddenColumns {
  std::vector<size_t> present;  // Ascending.
  std::vector<std::string> already_removed;
};

// A name that the table lacks counts as removed, unless it resembles one of `features` that is not
// itself forbidden: then it may be a slip that would let a leak pass, and Error is thrown.
ForbiddenColumns find_forbidden(const Table& table, std::span<const Declared> names,
                                std::span<const size_t> features);

}  // namespace assay
