#include <memory>

#include "assay/api/code.h"
#include "cli/commands.h"

namespace assay::cli {

void add_code_command(CLI::App& app, Console& console, Action& action) {
  CLI::App& command = *app.add_subcommand(
      "code", "Look for leaks in Python scripts and notebooks, without running them");
  const auto request = std::make_shared<CodeRequest>();
  command
      .add_option("paths", request->paths,
                  ".py and .ipynb files, folders (less what .gitignore lists), or - for standard "
                  "input")
      ->required()
      ->type_name("PATH");
  add_jobs_option(command, request->jobs);
  add_console_options(command, console);
  command.footer("Example:\n  assay code examples/leaky_training.py");
  command.callback([request, &action] {
    action = [request](const Console& out) { return out.show(run_code(*request)); };
  });
}

}  // namespace assay::cli
