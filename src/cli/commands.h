#pragma once

#include "assay/api/audit.h"
#include "cli/options.h"

namespace assay::cli {

// Each adds a command which, if chosen, sets `action`.
void add_audit_command(CLI::App& app, Console& console, Action& action);
void add_demo_command(CLI::App& app, Console& console, Action& action);
void add_init_command(CLI::App& app, Console& console, Action& action);
void add_explain_command(CLI::App& app, Console& console, Action& action);
void add_diff_command(CLI::App& app, Console& console, Action& action);
void add_completion_command(CLI::App& app, Console& console, Action& action);
void add_report_command(CLI::App& app, Console& console, Action& action);
void add_scan_command(CLI::App& app, Console& console, Action& action);
void add_code_command(CLI::App& app, Console& console, Action& action);
void add_profile_command(CLI::App& app, Console& console, Action& action);
void add_rules_command(CLI::App& app, Console& console, Action& action);

// For the commands that run an audit.
void add_audit_options(CLI::App& command, AuditRequest& request);
Report audit_with_progress(const AuditRequest& request, const Console& console);
// Throws Error if an option of a new audit was given beside the one that reads a saved audit.
void refuse_options_beside(const CLI::Option& saved, const CLI::App& command);

}  // namespace assay::cli
