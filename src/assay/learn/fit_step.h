#pragma once

#include <cstddef>
#include <functional>

namespace assay {

// Called before each tree or iteration of a fit; returns how many threads it may use. It may throw
// to cancel.
using BeforeStep = std::function<size_t()>;

}  // namespace assay
