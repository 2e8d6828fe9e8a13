#include "assay/contract/config_text.h"

#include <fmt/ranges.h>

#include "assay/base/text.h"

namespace assay {
namespace {

std::string role_lines(std::string_view key, const std::optional<Declared>& role,
                       std::string_view meaning, std::string_view example = "COLUMN") {
  if (!role) return fmt::format("  # {}\n  # {}: {}\n", meaning, key, example);
  return fmt::format("  # {}\n  {}: {}{}\n", meaning, key, yaml_string(role->text),
                     role->origin == kProposed ? "  # A guess from the data: check it." : "");
}

std::string read_lines(const ReadOptions& read) {
  std::string lines;
  const auto add = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) lines += fmt::format("  {}: {}\n", key, yaml_string(value));
  };
  add("sep", read.separator ? std::string(1, *read.separator) : "");
  add("decimal", read.decimal ? std::string(1, *read.decimal) : "");
  add("encoding", read.encoding);
  add("date_format", read.date_format);
  return lines.empty() ? "" : "read:\n" + lines;
}

}  // namespace

std::string config_text(const Config& config) {
  const Contract& contract = config.contract;
  std::string text =
      "# assay audit reads this file. Paths are relative to it, and flags win over it.\n";
  if (!config.data.empty()) text += fmt::format("data: {}\n", yaml_string(config.data));
  if (config.test) text += fmt::format("test: {}\n", yaml_string(config.test->text));
  if (config.earlier) text += fmt::format("earlier: {}\n", yaml_string(config.earlier->text));
  text += read_lines(config.read) + "\ncontract:\n";
  text += role_lines("target", contract.target, "What the model predicts.");
  if (contract.positive)
    text += role_lines("positive", contract.positive, "The value to set against the rest.");
  if (contract.target_kind)
    text += role_lines("target_kind", contract.target_kind, "classes or numeric.");
  text +=
      role_lines("entity_id", contract.entity, "What recurs from row to row, such as a customer.");
  text += role_lines("prediction_time", contract.time, "When each prediction is made.");
  text += role_lines("available_features_until", contract.available_until,
                     "A column with the time up to which each row's features reach.");
  text +=
      role_lines("label_horizon", contract.horizon,
                 "How long until a label is known: periods, a duration or a column.", "6 months");
  if (contract.split)
    text += role_lines("split", contract.split, "Says train, validation or test in each row.");
  std::vector<std::string> forbidden;
  forbidden.reserve(contract.forbidden.size());
  for (const Declared& name : contract.forbidden) forbidden.push_back(yaml_string(name.text));
  return text + fmt::format(
                    "  # Columns that are filled in after the prediction. The audit measures what "
                    "they add,\n"
                    "  # and searches the others for suspects.\n"
                    "  forbidden_after_prediction: [{}]\n"
                    "  # Suspects that are known in time, each with the reason.\n"
                    "  # known_before_prediction:\n"
                    "  #   COLUMN: It is on the application form.\n",
                    fmt::join(forbidden, ", "));
}

}  // namespace assay
