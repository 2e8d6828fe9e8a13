#pragma once

#include <string>

#include "assay/contract/config.h"

namespace assay {

// A commented YAML file that load_config reads back as `config`: its files, how to read them, and
// the roles that flags can give. A role whose origin is `kProposed` is marked as a guess.
std::string config_text(const Config& config);

constexpr const char* kProposed = "proposed";

}  // namespace assay
