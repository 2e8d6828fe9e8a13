#include <memory>

#include "assay/api/saved.h"
#include "cli/commands.h"

namespace assay::cli {

void add_explain_command(CLI::App& app, Console& console, Action& action) {
  CLI::App& command =
      *app.add_subcommand("explain", "Show what an audit, new or saved, knows of one column");
  const auto request = std::make_shared<AuditRequest>();
  const auto column = std::make_shared<std::string>();
  const auto from = std::make_shared<std::string>();
  command.add_option("column", *column, "The column")->required()->type_name("COLUMN");
  add_audit_options(command, *request);
  add_format_options(command, console);
  command.remove_option(command.get_option("--json"));
  const CLI::Option* saved =
      command
          .add_option("--json,--from", *from,
                      "A saved audit to read. With no file, the same as --format json")
          ->expected(0, 1)
          ->type_name("FILE")
          ->group("Output");
  command.footer(
      "Examples:\n  assay explain retention_calls --json audit.json\n"
      "  assay explain retention_calls --config assay.yml --format json");
  command.callback([request, column, from, saved, &command, &console, &action] {
    if (saved->count() > 0 && from->empty()) console.format = Format::kJson;
    if (!from->empty()) refuse_options_beside(*saved, command);
    action = [request, column, from](const Console& out) {
      return out.show(explain_column(
          from->empty() ? audit_with_progress(*request, out) : open_report(*from), *column));
    };
  });
}

void add_diff_command(CLI::App& app, Console& console, Action& action) {
  CLI::App& command = *app.add_subcommand(
      "diff", "Tell whether the leakage got better or worse between two audits");
  struct Request {
    std::string before;
    std::string after;
    bool gated = false;
  };
  const auto request = std::make_shared<Request>();
  command.add_option("old,--old", request->before, "The earlier audit, saved with --json")
      ->required()
      ->type_name("FILE");
  command.add_option("new,--new", request->after, "The later one")->required()->type_name("FILE");
  command.add_flag("--fail-on-regression", request->gated,
                   "Exit 1 if it is worse, or cannot be compared");
  add_format_options(command, console);
  command.footer(
      "Example:\n  assay diff --old baseline.json --new audit.json --fail-on-regression");
  command.callback([request, &action] {
    action = [request](const Console& out) {
      const Diff diff = run_diff(request->before, request->after);
      out.show(diff);
      return request->gated && diff.is_regression() ? ExitCode::kGateFailed : ExitCode::kGateHeld;
    };
  });
}

}  // namespace assay::cli
