#include <memory>

#include <fmt/ranges.h>

#include "cli/commands.h"

namespace assay::cli {
namespace {

// The words of an option's type, such as {scan,audit}; empty for one that takes anything.
std::string choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const size_t open = type.find('{');
  if (open == std::string::npos || type[open + 1] == ',') return {};
  std::string words = type.substr(open + 1, type.find('}') - open - 1);
  std::ranges::replace(words, ',', ' ');
  return words;
}

// Shell `case` arms on "COMMAND:PREVIOUS WORD:FIRST CHARACTER", which set `offered`. Where they
// leave it empty, the shell offers files.
std::string arms_of(const CLI::App& command) {
  const std::string& name = command.get_name();
  std::string arms;
  std::vector<std::string> flags;
  std::vector<std::string> words;
  for (const CLI::Option* option : command.get_options()) {
    const std::string choices = choices_of(*option);
    if (option->get_positional()) words.push_back(choices);
    for (const std::string& flag : option->get_lnames()) {
      flags.push_back("--" + flag);
      if (!choices.empty())
        arms += fmt::format("    {}:--{}:*) offered='{}' ;;\n", name, flag, choices);
    }
  }
  arms += fmt::format("    {}:*:-) offered='{}' ;;\n", name, fmt::join(flags, " "));
  for (const CLI::App* inner : command.get_subcommands({})) words.push_back(inner->get_name());
  std::erase(words, "");
  if (!words.empty())
    arms += fmt::format("    {}:*) offered='{}' ;;\n", name, fmt::join(words, " "));
  return arms;
}

constexpr std::string_view kBashScript = R"sh(_assay() {{
  local offered= command=assay
  (( COMP_CWORD > 1 )) && command=${{COMP_WORDS[1]}}
  local word=${{COMP_WORDS[COMP_CWORD]}}
  case "$command:${{COMP_WORDS[COMP_CWORD-1]}}:${{word:0:1}}" in
{}  esac
  COMPREPLY=()
  local candidate
  for candidate in $offered; do
    [[ $candidate == "$word"* ]] && COMPREPLY+=("$candidate")
  done
  return 0
}}
complete -o default -F _assay assay
)sh";

constexpr std::string_view kZshScript = R"sh(#compdef assay
_assay() {{
  local offered= command=assay
  (( CURRENT > 2 )) && command=$words[2]
  case "$command:$words[CURRENT-1]:$PREFIX[1]" in
{}  esac
  if [[ -n $offered ]]; then compadd -- ${{=offered}}; else _files; fi
}}
if [[ $funcstack[1] == _assay ]]; then _assay "$@"; else compdef _assay assay; fi
)sh";

}  // namespace

void add_completion_command(CLI::App& app, Console& /*console*/, Action& action) {
  CLI::App& command = *app.add_subcommand(
      "completion", "Print a script that makes a shell complete commands and flags");
  const auto script = std::make_shared<std::string_view>();
  add_choice(command, "shell", *script,
             std::map<std::string, std::string_view>{{"bash", kBashScript}, {"zsh", kZshScript}},
             "The shell")
      ->required();
  command.footer("Example:\n  source <(assay completion bash)");
  command.callback([script, &app, &action] {
    action = [script, &app](const Console& /*out*/) {
      std::string arms = arms_of(app);
      for (const CLI::App* inner : app.get_subcommands({})) arms += arms_of(*inner);
      print(fmt::format(fmt::runtime(*script), arms));
      return ExitCode::kGateHeld;
    };
  });
}

}  // namespace assay::cli
