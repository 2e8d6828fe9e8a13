#include <algorithm>
#include <charconv>
#include <filesystem>
#include <iostream>
#include <memory>
#include <ranges>

#include <fmt/core.h>
#include <unistd.h>

#include "assay/api/init.h"
#include "cli/commands.h"

namespace assay::cli {
namespace {

class RoleDialogue {
 public:
  RoleDialogue(const ConfigDraft& draft, DataRequest request)
      : draft_(&draft), profile_(draft.profile()), roles_(std::move(request)) {}

  DataRequest run() && {
    print(render_numbered(profile_));
    print("\nAnswer with a name or a number. Enter takes what is in brackets, and - means none.\n");
    ask("What does the model predict?", &DataRequest::target, proposals().target);
    const DataRequest proposed = proposals();
    ask("What recurs from row to row, such as a customer?", &DataRequest::entity, proposed.entity);
    ask("When is each prediction made?", &DataRequest::time,
        proposed.time == roles_.entity ? std::nullopt : proposed.time);
    if (proposed.split)
      ask("Which column says train or test?", &DataRequest::split, proposed.split);
    ask_until_valid(
        "Which columns are filled in after that? Put commas between them.", {},
        [&](DataRequest& roles, const std::string& answer) { roles.forbid = names_in(answer); });
    return std::move(roles_);
  }

 private:
  // A guess that does not even bind is no guess.
  DataRequest proposals() const {
    try {
      return draft_->with_proposals(roles_);
    } catch (const Error&) {
      return roles_;
    }
  }

  bool is_a_name(const std::string& text) const {
    return std::ranges::count(profile_.columns, text, &ColumnProfile::name) > 0;
  }

  std::string name_in(const std::string& answer) const {
    size_t number = 0;
    const char* end = answer.data() + answer.size();
    if (is_a_name(answer) || std::from_chars(answer.data(), end, number).ptr != end) return answer;
    if (number >= 1 && number <= profile_.columns.size()) return profile_.columns[number - 1].name;
    throw Error("UNKNOWN_COLUMN",
                fmt::format("The columns are numbered 1 to {}.", profile_.columns.size()));
  }

  std::vector<std::string> names_in(const std::string& answer) const {
    if (is_a_name(answer)) return {answer};
    std::vector<std::string> names;
    for (const auto part : std::views::split(answer, ',')) {
      const std::string name(trim({part.begin(), part.end()}));
      if (!name.empty()) names.push_back(name_in(name));
    }
    return names;
  }

  void ask(std::string_view question, std::optional<std::string> DataRequest::* role,
           const std::optional<std::string>& proposed) {
    ask_until_valid(question, proposed.value_or(""),
                    [&](DataRequest& roles, const std::string& answer) {
                      if (!answer.empty()) roles.*role = name_in(answer);
                      if (!roles.target) throw Error("MISSING_ROLE", "An audit needs a target.");
                    });
  }

  void ask_until_valid(std::string_view question, const std::string& proposed,
                       const std::function<void(DataRequest&, const std::string&)>& apply) {
    while (true) {
      std::string prompt =
          render_note(fmt::format("{} [{}]", question, proposed.empty() ? "none" : proposed));
      prompt.back() = ' ';
      print(prompt);
      std::string line;
      if (!std::getline(std::cin, line))
        throw Error("INTERRUPTED", "The answers ended, and nothing was written.");
      std::string answer(trim(line));
      if (answer.empty()) {
        answer = proposed;
      } else if (!is_a_name(answer) && (answer == "-" || lower_ascii(answer) == "none")) {
        answer.clear();
      }
      try {
        DataRequest roles = roles_;
        apply(roles, answer);
        draft_->check(roles);
        roles_ = std::move(roles);
        return;
      } catch (const Error& error) {
        print(render_text(error));
      }
    }
  }

  const ConfigDraft* draft_;
  Profile profile_;
  DataRequest roles_;
};

struct InitRequest {
  DataRequest input;
  std::string out = "assay.yml";
  bool force = false;
  bool has_roles = false;
};

ExitCode run_init(const InitRequest& request) {
  const auto refuse_to_replace = [&] {
    if (is_same_file(request.out, request.input.data)) {
      throw Error("CANNOT_WRITE", quote(request.out) + " is the table.",
                  "Name another file with --out.");
    }
    if (request.force || !std::filesystem::exists(request.out)) return;
    throw Error("FILE_EXISTS", quote(request.out) + " exists, and was left as it is.",
                "Replace it with --force, or name another with --out.");
  };
  refuse_to_replace();
  require_writable(request.out);
  const ConfigDraft draft(request.input);
  const bool asks = !request.has_roles && request.input.data != "-" && isatty(STDIN_FILENO) != 0 &&
                    isatty(STDOUT_FILENO) != 0;
  const DataRequest roles =
      asks ? RoleDialogue(draft, request.input).run() : draft.with_proposals(request.input);
  const std::string text = draft.text(roles, asks ? roles : request.input, request.out);
  // The answers can take minutes.
  refuse_to_replace();
  write_file(request.out, text);
  if (!asks) print(render_numbered(draft.profile()));
  print("\n" + render_note(fmt::format("Wrote {}:", request.out)));
  for (const auto line : std::views::split(text, '\n')) {
    const std::string_view setting(line.begin(), line.end());
    if (!trim(setting).empty() && !trim(setting).starts_with('#'))
      print("  " + render_note(setting));
  }
  print(request.out == InitRequest().out ? "Next: assay audit\n"
                                         : "Next: assay audit --config, with that file\n");
  return ExitCode::kGateHeld;
}

}  // namespace

void add_init_command(CLI::App& app, Console& /*console*/, Action& action) {
  CLI::App& command =
      *app.add_subcommand("init", "Write a config for a table, asking for its roles on a terminal");
  const auto request = std::make_shared<InitRequest>();
  add_data_options(command, request->input);
  request->input.finds_config = false;
  for (const char* unsaved : {"--config", "--from-period"})
    command.remove_option(command.get_option(unsaved));
  command.get_option("--data")->required();
  command.add_option("-o,--out,--output", request->out, "The file to write (assay.yml)")
      ->type_name("FILE");
  command.add_flag("--force", request->force, "Replace it if it exists");
  command.footer(
      "Examples:\n  assay init --data churn.csv --out mine.yml\n  assay init --data churn.csv "
      "--target churned --forbid retention_calls --force");
  command.callback([request, &command, &action] {
    request->has_roles = std::ranges::any_of(command.parse_order(), [](const CLI::Option* option) {
      return option->get_group() == "Roles";
    });
    action = [request](const Console& /*out*/) { return run_init(*request); };
  });
}

}  // namespace assay::cli
