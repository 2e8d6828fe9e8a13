#pragma once

#include "cli/options.h"

namespace assay::cli {

// Each adds a command which, if chosen, sets `action`.
void add_audit_command(CLI::App& app, Console& console, Action& action);
void add_scan_command(CLI::App& app, Console& console, Action& action);
void add_profile_command(CLI::App& app, Console& console, Action& action);
void add_rules_command(CLI::App& app, Console& console, Action& action);

}  // namespace assay::cli
