#include "cli/options.h"

#include <charconv>

namespace assay::cli {
namespace {

char parse_separator(const std::string& text) {
  if (text == "\\t" || text == "tab") return '\t';
  if (text.size() != 1) throw CLI::ValidationError("--sep", "give one character, or 'tab'");
  return text.front();
}

template <class Field>
void add_text_option(CLI::App& command, const char* group, const char* name, Field& field,
                     const char* value, const char* help) {
  command.add_option(name, field, help)->type_name(value)->group(group);
}

void add_formats(CLI::App& command, Console& console, std::map<std::string, Format> formats) {
  formats.insert(
      {{"text", Format::kText}, {"json", Format::kJson}, {"markdown", Format::kMarkdown}});
  add_choice(command, "--format", console.format, formats, "Of standard output")->group("Output");
  command
      .add_flag_callback(
          "--json", [&] { console.format = Format::kJson; }, "The same as --format json")
      ->group("Output");
  command.add_flag("--quiet", console.quiet, "No text report and no progress")->group("Output");
}

}  // namespace

CLI::Validator whole_number() {
  return {[](std::string& text) -> std::string {
            uint64_t number = 0;
            const char* end = text.data() + text.size();
            const auto result = std::from_chars(text.data(), end, number);
            if (result.ec != std::errc() || result.ptr != end) {
              return "give a whole number, 0 or more";
            }
            text = std::to_string(number);
            return {};
          },
          ""};
}

void add_table_options(CLI::App& command, DataRequest& request) {
  add_text_option(command, "Input", "data,--data", request.data, "FILE", "The table");
  add_text_option(command, "Input", "--config", request.config, "FILE",
                  "A YAML config (assay.yml, if there is one); flags win over it");
  command
      .add_option_function<std::string>(
          "--sep", [&](const std::string& text) { request.read.separator = parse_separator(text); },
          "The separator, if not the one detected")
      ->type_name("CHAR")
      ->group("Input");
  add_text_option(command, "Input", "--encoding", request.read.encoding, "NAME",
                  "The text encoding, if not UTF-8");
  add_text_option(command, "Input", "--date-format", request.read.date_format, "FORMAT",
                  "Such as %d/%m/%Y");
  add_choice(command, "--decimal", request.read.decimal,
             std::map<std::string, char>{{".", '.'}, {",", ','}},
             "The decimal mark, where numbers read both ways")
      ->group("Input");
  add_text_option(command, "Roles", "--target", request.target, "COLUMN",
                  "What the model predicts");
  add_text_option(command, "Roles", "--entity", request.entity, "COLUMN",
                  "What recurs, such as a customer's id");
  add_text_option(command, "Roles", "--time-column", request.time, "COLUMN",
                  "When each prediction is made");
  add_text_option(command, "Roles", "--split", request.split, "COLUMN",
                  "Says train, validation or test in each row");
  command.add_option("--forbid")
      ->description("Columns that are not known at that time")
      ->each([&](const std::string& names) { request.forbid.push_back(names); })
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->type_name("A,B")
      ->group("Roles");
}

void add_data_options(CLI::App& command, DataRequest& request) {
  request.finds_config = true;
  add_table_options(command, request);
  add_text_option(command, "Input", "--test", request.test, "FILE",
                  "Held-out rows, to compare with the table");
  add_text_option(command, "Input", "--earlier", request.earlier, "FILE",
                  "An older extract, to find cells that were overwritten");
  add_text_option(command, "Input", "--from-period", request.from_period, "TIME",
                  "Leave out the rows before this time");
  add_text_option(command, "Roles", "--positive", request.positive, "VALUE",
                  "The target value to set against the rest");
  add_text_option(command, "Roles", "--target-kind", request.target_kind, "KIND",
                  "classes or numeric, for a target of whole numbers");
  add_text_option(command, "Roles", "--horizon", request.horizon, "WHEN",
                  "When a label is known: 6 (periods), 90d, or a column");
}

void add_format_options(CLI::App& command, Console& console) { add_formats(command, console, {}); }

void add_console_options(CLI::App& command, Console& console, const char* page_flags) {
  const std::map<std::string, FailOn> gates = {
      {"block", FailOn::kBlock}, {"review", FailOn::kReview}, {"never", FailOn::kNever}};
  add_formats(command, console, {{"sarif", Format::kSarif}});
  add_choice(command, "--fail-on", console.fail_on, gates, "The outcome that exits 1 (block)")
      ->group("Output");
  add_text_option(command, "Output", page_flags, console.html, "FILE",
                  "Also write the report as an HTML page");
  add_text_option(command, "Output", "--manifest", console.manifest, "FILE",
                  "Also write what was read and how it was run, as JSON");
}

void add_seed_option(CLI::App& command, uint64_t& seed) {
  command.add_option("--seed", seed, "Of every random choice (0)")
      ->transform(whole_number())
      ->type_name("N");
}

void add_jobs_option(CLI::App& command, size_t& jobs) {
  command.add_option("--jobs", jobs, "Threads (all cores); the result is the same")
      ->transform(whole_number())
      ->type_name("N");
}

}  // namespace assay::cli
