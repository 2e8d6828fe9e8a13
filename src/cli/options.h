#pragma once

// The flags that several commands share.

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include <CLI/CLI.hpp>

#include "assay/api/data_request.h"
#include "cli/console.h"

namespace assay::cli {

// What to do once the command line has been parsed.
using Action = std::function<ExitCode(const Console&)>;

// The file, how to read it, and the roles of its columns.
void add_table_options(CLI::App& command, DataRequest& request);
// Those, and the ones that choose rows and classes.
void add_data_options(CLI::App& command, DataRequest& request);
// For a command that has no findings.
void add_format_options(CLI::App& command, Console& console);
void add_console_options(CLI::App& command, Console& console, const char* page_flags = "--html");
void add_seed_option(CLI::App& command, uint64_t& seed);
void add_jobs_option(CLI::App& command, size_t& jobs);

// An option that takes one of a few words.
template <class Field, class Value>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Field& field,
                        const std::map<std::string, Value>& choices, const std::string& help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  return command.add_option(name)
      ->description(help)
      ->transform(CLI::IsMember(words, CLI::ignore_case))
      ->each([&field, choices](const std::string& word) { field = choices.at(word); })
      ->type_name("");
}

// Digits only: the parser's own conversion wraps -1 round and reads 010 as 8.
CLI::Validator whole_number();

}  // namespace assay::cli
