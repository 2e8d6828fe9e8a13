#include <memory>

#include "assay/api/audit.h"
#include "cli/commands.h"

namespace assay::cli {

void add_audit_command(CLI::App& app, Console& console, Action& action) {
  CLI::App& command =
      *app.add_subcommand("audit", "Measure how much of a model's score on a table is false");
  const auto request = std::make_shared<AuditRequest>();
  const std::map<std::string, Tier> tiers = {
      {"scan", Tier::kScan}, {"audit", Tier::kAudit}, {"certify", Tier::kCertify}};
  add_choice(command, "--tier", request->tier, tiers,
             "scan fits no model; audit (default) measures; certify also tests against noise");
  command.add_flag("--full-null", request->full_null, "Certify with all 100 draws a channel");
  command.add_flag("--stability", request->stability, "Certify under several seeds");
  command.add_option("--seeds", request->seeds, "How many, for --stability (5)")
      ->transform(whole_number())
      ->type_name("N");
  add_seed_option(command, request->seed);
  command
      .add_option("--fail-if-inflation-greater-than", request->inflation_limit,
                  "Also exit 1 if the leakage is above this")
      ->type_name("SCORE");
  command.add_flag("--dry-run", request->dry_run, "Check the roles and the folds, and fit nothing");
  command.add_flag("--with-precision")->description("No effect: the interval is always given");
  command
      .add_option("--estimator", request->estimator,
                  "histgb (default), rf, extra_trees, gbm or logistic")
      ->type_name("NAME");
  add_jobs_option(command, request->jobs);
  add_data_options(command, request->input);
  add_console_options(command, console);
  command.footer(
      "Example:\n  assay audit churn.csv --target churned --entity customer_id \\\n"
      "      --time-column month --forbid closure_reason --tier certify");

  command.callback([request, &action] {
    action = [request](const Console& out) {
      const Report report = [&] {
        ProgressLine line(out);
        return run_audit(*request, [&](std::string_view stage, double fraction) {
          line.update(stage, fraction);
        });
      }();
      return out.show(report);
    };
  });
}

}  // namespace assay::cli
