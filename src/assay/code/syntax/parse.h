#pragma once

#include <memory>

#include "assay/code/syntax/tree.h"

namespace assay::code {

// A notebook's cell, or a script's top-level statement, that is not Python is left out and listed
// as not checked.
std::unique_ptr<Program> parse(const Script& script);

}  // namespace assay::code
