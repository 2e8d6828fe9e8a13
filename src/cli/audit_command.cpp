#include <memory>

#include "assay/api/audit.h"
#include "assay/api/saved.h"
#include "cli/commands.h"

namespace assay::cli {

void add_audit_options(CLI::App& command, AuditRequest& request) {
  const std::map<std::string, Tier> tiers = {
      {"scan", Tier::kScan}, {"audit", Tier::kAudit}, {"certify", Tier::kCertify}};
  add_choice(command, "--tier", request.tier, tiers,
             "scan fits no model; audit (default) measures; certify also tests against noise");
  command.add_flag("--full-null", request.full_null, "Certify with all 100 draws a channel");
  command.add_flag("--stability", request.stability, "Certify under several seeds");
  command.add_option("--seeds", request.seeds, "How many, for --stability (5)")
      ->transform(whole_number())
      ->type_name("N");
  add_seed_option(command, request.seed);
  command.add_option("--estimator", request.estimator, "The model that is fitted (histgb)")
      ->type_name("{histgb,rf,extra_trees,gbm,logistic}");
  add_jobs_option(command, request.jobs);
  add_data_options(command, request.input);
}

Report audit_with_progress(const AuditRequest& request, const Console& console) {
  ProgressLine line(console);
  return run_audit(request,
                   [&](std::string_view stage, double fraction) { line.update(stage, fraction); });
}

void refuse_options_beside(const CLI::Option& saved, const CLI::App& command) {
  for (const CLI::Option* option : command.parse_order()) {
    if (option == &saved || option->get_group() == "Output" || !option->nonpositional()) continue;
    throw Error(
        "BAD_OPTION",
        option->get_name() + " is for a new audit, and " + saved.get_name() + " reads a saved one.",
        "Keep one of the two.");
  }
}

void add_audit_command(CLI::App& app, Console& console, Action& action) {
  CLI::App& command =
      *app.add_subcommand("audit", "Find leaks, and measure how much of a model's score is false");
  const auto request = std::make_shared<AuditRequest>();
  add_audit_options(command, *request);
  command
      .add_option("--fail-if-inflation-greater-than", request->inflation_limit,
                  "Also exit 1 if the leakage is above this")
      ->type_name("SCORE");
  command.add_flag("--dry-run", request->dry_run, "Check the roles and the folds, and fit nothing");
  command.add_flag("--with-precision")->description("No effect: the interval is always given");
  add_console_options(command, console);
  command.footer(
      "Examples:\n  assay audit churn.csv --target churned\n"
      "  assay audit churn.csv --target churned --entity customer_id \\\n"
      "      --time-column month --forbid retention_calls --tier certify");
  command.callback([request, &action] {
    action = [request](const Console& out) { return out.show(audit_with_progress(*request, out)); };
  });
}

void add_report_command(CLI::App& app, Console& console, Action& action) {
  CLI::App& command =
      *app.add_subcommand("report", "Write an audit, new or saved, as an HTML page");
  const auto request = std::make_shared<AuditRequest>();
  const auto from = std::make_shared<std::string>();
  const CLI::Option* saved =
      command.add_option("--from", *from, "What scan, audit or code printed with --json")
          ->type_name("FILE");
  add_audit_options(command, *request);
  add_console_options(command, console, "-o,--output,--html");
  command.footer(
      "Examples:\n  assay report --data churn.csv --config assay.yml --output report.html\n"
      "  assay report --from audit.json --format markdown");
  command.callback([request, from, saved, &command, &console, &action] {
    if (saved->count() > 0) refuse_options_beside(*saved, command);
    if (console.html.empty() && command.count("--format") + command.count("--json") == 0) {
      throw Error("BAD_OPTION", "No page was named.",
                  "Give --output report.html, or a --format for standard output.");
    }
    // The page is what was asked for, whatever it says.
    if (command.count("--fail-on") == 0) console.fail_on = FailOn::kNever;
    action = [request, from, saved](const Console& out) {
      return out.show(saved->count() > 0 ? open_report(*from) : audit_with_progress(*request, out));
    };
  });
}

}  // namespace assay::cli
