#pragma once

// Guesses at a table's roles, for a person to confirm.

#include <optional>
#include <string>

#include "assay/contract/dataset.h"

namespace assay {

// By its name, or else the last column of two values.
std::optional<std::string> propose_target(const Table& table);

struct ProposedRoles {
  std::optional<std::string> entity{};  // Empty too for a role that `data` has.
  std::optional<std::string> time{};
  std::optional<std::string> split{};
};

ProposedRoles propose_roles(const Dataset& data);

}  // namespace assay
