#pragma once

#include <span>
#include <string>

#include "assay/base/error.h"
#include "assay/finding/profile.h"
#include "assay/finding/report.h"

namespace assay {

// One document, as docs/report.schema.json describes it.
std::string render_json(const Report& report);
// What was read and how it was run, with the hash of the report's JSON.
std::string render_manifest(const Report& report);
std::string render_json(const Profile& profile);
std::string render_json(std::span<const Rule* const> rules);
std::string render_json(const Error& error);

}  // namespace assay
