#pragma once

#include "assay/api/data_request.h"
#include "assay/finding/profile.h"

namespace assay {

struct ProfileRequest {
  DataRequest input{};  // No role is needed. Those given label their columns, and drop no row.
  size_t most_columns = 200;
  size_t jobs = 0;  // 0: every core.
};

// Describes a table. Samples of personal data are masked. Throws Error.
Profile run_profile(const ProfileRequest& request);

}  // namespace assay
