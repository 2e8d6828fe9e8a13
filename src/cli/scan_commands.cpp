#include <memory>

#include "assay/api/profile.h"
#include "assay/api/rules.h"
#include "assay/api/scan.h"
#include "cli/commands.h"

namespace assay::cli {

void add_scan_command(CLI::App& app, Console& console, Action& action) {
  CLI::App& command = *app.add_subcommand(
      "scan", "Look for leaks, split faults and personal data, without fitting a model");
  const auto request = std::make_shared<ScanRequest>();
  add_seed_option(command, request->seed);
  add_jobs_option(command, request->jobs);
  add_data_options(command, request->input);
  add_console_options(command, console);
  command.footer(
      "Example:\n  assay scan churn.csv --target churned --entity customer_id --time-column month");
  command.callback([request, &action] {
    action = [request](const Console& out) { return out.show(run_scan(*request)); };
  });
}

void add_profile_command(CLI::App& app, Console& console, Action& action) {
  CLI::App& command = *app.add_subcommand("profile", "Describe the columns of a table");
  const auto request = std::make_shared<ProfileRequest>();
  command.add_option("--max-columns", request->most_columns, "Describe this many at most (200)")
      ->transform(whole_number())
      ->type_name("N");
  add_jobs_option(command, request->jobs);
  add_table_options(command, request->input);
  add_format_options(command, console);
  command.footer("Example:\n  assay profile churn.csv");
  command.callback([request, &action] {
    action = [request](const Console& out) { return out.show(run_profile(*request)); };
  });
}

void add_rules_command(CLI::App& app, Console& console, Action& action) {
  CLI::App& command = *app.add_subcommand("rules", "List the rules, or explain one");
  const auto code = std::make_shared<std::optional<std::string>>();
  command.add_option("code", *code, "Such as TARGET_COPY")->type_name("CODE");
  add_format_options(command, console);
  command.footer("Example:\n  assay rules TARGET_COPY");
  command.callback([code, &action] {
    action = [code](const Console& out) { return out.show(list_rules(*code)); };
  });
}

}  // namespace assay::cli
