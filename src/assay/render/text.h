#pragma once

#include <span>
#include <string>
#include <string_view>

#include "assay/base/error.h"
#include "assay/finding/profile.h"
#include "assay/finding/report.h"

namespace assay {

// For a terminal: the answer first, and about one screen in all.
std::string render_text(const Report& report);
std::string render_text(const Profile& profile);
// The same with each column's number, from 1.
std::string render_numbered(const Profile& profile);
std::string render_text(std::span<const Rule* const> rules);
std::string render_text(const Error& error);
// One line, with control characters shown as escapes.
std::string render_note(std::string_view note);

}  // namespace assay
