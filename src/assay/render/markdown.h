#pragma once

#include <span>
#include <string>

#include "assay/finding/profile.h"
#include "assay/finding/report.h"

namespace assay {

// For a pull request or a build summary. Nothing from the table can become markup.
std::string render_markdown(const Report& report);
std::string render_markdown(const Profile& profile);

// The page docs/rules.md.
std::string render_markdown(std::span<const Rule* const> rules);

}  // namespace assay
