#pragma once

#include <memory>
#include <optional>
#include <string>

#include "assay/api/data_request.h"
#include "assay/finding/profile.h"

namespace assay {

// A table that a config is being written for. Roles are passed as a request, whose table is this
// one.
class ConfigDraft {
 public:
  // Throws Error.
  explicit ConfigDraft(const DataRequest& request);

  Profile profile() const;

  // `given`, with a guess for the target, the entity, the time and the split where it has none.
  DataRequest with_proposals(DataRequest given) const;

  // Throws the Error that an audit would for these roles.
  void check(const DataRequest& roles) const;

  // For a file at `path`. Roles that `given` lacks are marked as guesses. Throws Error.
  std::string text(const DataRequest& roles, const DataRequest& given,
                   const std::string& path) const;

 private:
  Table table_;
};

}  // namespace assay
