#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <span>

#include <fmt/ranges.h>

#include "assay/api/version.h"
#include "cli/commands.h"

namespace assay::cli {
namespace {

// A script that asked for JSON gets JSON even when the rest of its command line cannot be parsed.
Format format_asked_for(std::span<char*> arguments) {
  const bool explains = arguments.size() > 1 && std::string_view(arguments[1]) == "explain";
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view argument = arguments[i];
    const std::string_view next = i + 1 < arguments.size() ? arguments[i + 1] : "-";
    const bool names_a_file = explains && !next.starts_with('-');
    if ((argument == "--json" && !names_a_file) || argument == "--format=json" ||
        (argument == "--format" && next == "json")) {
      return Format::kJson;
    }
  }
  return Format::kText;
}

ExitCode run(std::span<char*> arguments, Console& console) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread has started.
  if (const char* target = std::getenv("ASSAY_SIMD")) force_simd_target(target);

  CLI::App app("Assay tells whether a model's score is real.", "assay");
  app.set_version_flag("--version", [] {
    return fmt::format("assay {}\nSIMD: {}", version(), fmt::join(simd_targets(), " "));
  });
  app.require_subcommand(0, 1);
  Action action;
  for (const auto add_command :
       {add_demo_command, add_init_command, add_profile_command, add_scan_command,
        add_audit_command, add_code_command, add_explain_command, add_diff_command,
        add_report_command, add_rules_command, add_completion_command}) {
    add_command(app, console, action);
  }
  app.footer("Example:\n  assay demo");
  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::kGateHeld;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw Error(
        "BAD_OPTION", error.what(),
        fmt::format("See assay {}--help.", chosen.empty() ? "" : chosen[0]->get_name() + " "));
  }
  if (!action) throw Error("BAD_OPTION", "No command was given.", "See assay --help.");
  console.require_writable_files();
  console.exit_on_interrupt();
  return action(console);
}

ExitCode run_and_report_errors(std::span<char*> arguments) {
  Console console{.format = format_asked_for(arguments)};
  try {
    return run(arguments, console);
  } catch (const Error& error) {
    return console.show(error);
  } catch (const std::bad_alloc&) {
    return console.show(Error("OUT_OF_MEMORY", "There is not enough memory for this table.",
                              "Use fewer --jobs, or fewer rows with --from-period."));
  } catch (const std::exception& error) {
    return console.show(Error("INTERNAL", error.what(), "This is a fault in Assay."));
  }
}

}  // namespace
}  // namespace assay::cli

int main(int argc, char** argv) {
  // A closed pipe is then a failed write, which is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  return static_cast<int>(assay::cli::run_and_report_errors({argv, static_cast<size_t>(argc)}));
}
