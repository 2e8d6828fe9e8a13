#include "cli/options.h"

#include <charconv>

namespace assay::cli {
namespace {

char parse_separator(const std::string& text) {
  if (text == "\\t" || text == "tab") return '\t';
  if (text.size() != 1) throw CLI::ValidationError("--sep", "give one character, or 'tab'");
  return text.front();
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

void add_data_options(CLI::App& command, DataRequest& request) {
  const auto add = [&](const char* group, const char* name, auto& field, const char* value,
                       const char* help) {
    return command.add_option(name, field, help)->type_name(value)->group(group);
  };
  add("Input", "data,--data", request.data, "FILE", "The table");
  add("Input", "--config", request.config, "FILE", "A YAML config; flags win over it");
  command
      .add_option_function<std::string>(
          "--sep", [&](const std::string& text) { request.read.separator = parse_separator(text); },
          "The separator, if not the one detected")
      ->type_name("CHAR")
      ->group("Input");
  add("Input", "--encoding", request.read.encoding, "NAME", "The text encoding, if not UTF-8");
  add("Input", "--date-format", request.read.date_format, "FORMAT", "Such as %d/%m/%Y");
  add("Input", "--from-period", request.from_period, "TIME", "Leave out the rows before this time");
  add("Roles", "--target", request.target, "COLUMN", "What the model predicts");
  add("Roles", "--positive", request.positive, "VALUE", "The target value to set against the rest");
  add("Roles", "--entity", request.entity, "COLUMN", "What recurs, such as a customer's id");
  add("Roles", "--time-column", request.time, "COLUMN", "When each prediction is made");
  command.add_option("--forbid")
      ->description("Columns that are not known at that time")
      ->each([&](const std::string& names) { request.forbid.push_back(names); })
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->type_name("A,B")
      ->group("Roles");
}

void add_console_options(CLI::App& command, Console& console) {
  const std::map<std::string, Format> formats = {{"text", Format::kText}, {"json", Format::kJson}};
  const std::map<std::string, FailOn> gates = {
      {"block", FailOn::kBlock}, {"review", FailOn::kReview}, {"never", FailOn::kNever}};
  add_choice(command, "--format", console.format, formats, "Of standard output")->group("Output");
  command
      .add_flag_callback(
          "--json", [&] { console.format = Format::kJson; }, "The same as --format json")
      ->group("Output");
  add_choice(command, "--fail-on", console.fail_on, gates, "The outcome that exits 1 (block)")
      ->group("Output");
  command.add_flag("--quiet", console.quiet, "No text report and no progress")->group("Output");
}

void add_jobs_option(CLI::App& command, size_t& jobs) {
  command.add_option("--jobs", jobs, "Threads (all cores); the result is the same")
      ->transform(whole_number())
      ->type_name("N");
}

}  // namespace assay::cli
