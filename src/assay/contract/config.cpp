#include "assay/contract/config.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/base/sha256.h"
#include "assay/base/text.h"
#include "assay/contract/model_section.h"
#include "assay/contract/yaml_value.h"

namespace assay {
namespace {

constexpr size_t kLargestConfig = size_t{1} << 20;
constexpr size_t kMostSplits = 100;
constexpr size_t kLargestCount = 1'000'000'000;

using Reader = std::function<void(const YamlValue&)>;

Reader into(std::optional<Declared>& field) {
  return [&field](const YamlValue& value) { field = value.text(); };
}

Reader into(std::vector<Declared>& field) {
  return [&field](const YamlValue& value) { field = value.names(); };
}

Reader into(double& field) {
  return [&field](const YamlValue& value) { field = value.share(); };
}

Reader into(size_t& field, size_t least, size_t most) {
  return [&field, least, most](const YamlValue& value) { field = value.whole_number(least, most); };
}

Reader without_effect(Config& config, std::string_view reason) {
  return [&config, reason](const YamlValue& value) {
    config.without_effect.push_back({fmt::format("Config key {}", quote(value.key())),
                                     fmt::format("It has no effect: {}.", reason)});
  };
}

// A choice of which Assay has one side only.
Reader only(std::string_view choice) {
  return [choice](const YamlValue& value) {
    if (value.text().text == choice) return;
    value.fail(fmt::format("{} can only be {}.", quote(value.key()), quote(choice)));
  };
}

std::string required_reason(const std::optional<Declared>& reason, const YamlValue& entry,
                            std::string_view act, std::string hint) {
  if (!reason || trim(reason->text).empty()) {
    entry.fail(fmt::format("{} needs a 'reason'.", act), std::move(hint));
  }
  return std::string(trim(reason->text));
}

// A mapping from columns to reasons, or a list of entries like those of `ignore`.
void read_known(const YamlValue& section, std::vector<Vouched>& known) {
  const auto add = [&](const YamlValue& entry, Declared column,
                       const std::optional<Declared>& reason) {
    std::string why = required_reason(
        reason, entry, fmt::format("vouching for {}", quote(column.text)),
        "Write it as known_before_prediction: {COLUMN: why it is known at that time}.");
    known.push_back({std::move(column), std::move(why)});
  };
  if (section.is_mapping()) {
    for (const auto& [column, reason] : section.entries()) add(section, column, reason);
    return;
  }
  for (const YamlValue& entry : section.items()) {
    std::vector<Declared> columns;
    std::optional<Declared> reason;
    if (entry.is_mapping()) {
      entry.read_keys({{"column", into(columns)}, {"reason", into(reason)}});
    } else {
      columns = entry.names();
    }
    if (columns.empty()) entry.fail("an entry of 'known_before_prediction' needs a 'column'.");
    for (Declared& column : columns) add(entry, std::move(column), reason);
  }
}

void read_contract(const YamlValue& section, Config& config) {
  Contract& contract = config.contract;
  const Reader description = [](const YamlValue& value) { value.text(); };
  section.read_keys({
      {"target", into(contract.target)},
      {"positive", into(contract.positive)},
      {"target_kind", into(contract.target_kind)},
      {"entity_id", into(contract.entity)},
      {"prediction_time", into(contract.time)},
      {"split", into(contract.split)},
      {"available_features_until", into(contract.available_until)},
      {"label_horizon", into(contract.horizon)},
      {"forbidden_after_prediction", into(contract.forbidden)},
      {"known_before_prediction",
       [&](const YamlValue& value) { read_known(value, contract.known); }},
      {"categorical_features", into(contract.categorical)},
      {"prediction_problem", description},
      {"schema_version", only("1")},
      {"zekan_version", without_effect(config, "it describes another tool")},
      {"cost_model", without_effect(config, "Assay measures damage in score, not in money")},
      {"severity_thresholds",
       without_effect(config, "the damage thresholds are set under the top-level 'severity'")},
  });
}

void read_split_policy(const YamlValue& section, SplitPolicy& policy) {
  size_t fewest_folds = 0;
  section.read_keys({
      {"n_splits", into(policy.splits, 2, kMostSplits)},
      {"min_valid_folds", into(fewest_folds, 1, kMostSplits)},
      {"min_test_rows_per_fold", into(policy.minimums.rows, 10, kLargestCount)},
      {"min_positive_cases_per_fold", into(policy.minimums.positives, 1, kLargestCount)},
      {"min_negative_cases_per_fold", into(policy.minimums.negatives, 1, kLargestCount)},
      {"leak_lookahead", into(policy.lookahead, 0, kLargestCount)},
      {"random_baseline", only("grouped_cv")},
      {"temporal_strategy", only("expanding_window")},
      {"temporal_entity_overlap", only("allow_with_diagnostics")},
  });
  if (fewest_folds > policy.splits) section.fail("'min_valid_folds' is above 'n_splits'.");
  policy.fewest_folds =
      fewest_folds > 0 ? fewest_folds : std::min(policy.fewest_folds, policy.splits);
}

void read_reading(const YamlValue& section, ReadOptions& read) {
  const auto character = [](std::optional<char>& field, std::string_view allowed) -> Reader {
    return [&field, allowed](const YamlValue& value) {
      const std::string text = value.text().text == "tab" ? "\t" : value.text().text;
      if (text.size() != 1 || (!allowed.empty() && allowed.find(text) == std::string_view::npos)) {
        value.fail(
            fmt::format("{} cannot be {}.", quote(value.key()), quote(text)),
            allowed.empty() ? "Give one character in quotes, or tab." : R"(Give "." or ",".)");
      }
      field = text.front();
    };
  };
  section.read_keys({
      {"sep", character(read.separator, "")},
      {"decimal", character(read.decimal, ".,")},
      {"encoding", [&](const YamlValue& value) { read.encoding = value.text().text; }},
      {"date_format", [&](const YamlValue& value) { read.date_format = value.text().text; }},
  });
}

void read_severity(const YamlValue& section, Config& config) {
  DamageThresholds& thresholds = config.thresholds;
  const Reader ablation = without_effect(config, "every forbidden column gets its Shapley share");
  section.read_keys({
      {"high_leakage", into(thresholds.high_leakage)},
      {"high_share", into(thresholds.high_share)},
      {"severe_leakage", into(thresholds.severe_leakage)},
      {"severe_share", into(thresholds.severe_share)},
      {"ablation_method", ablation},
      {"top_k_ablation", ablation},
  });
  if (thresholds.high_leakage > thresholds.severe_leakage ||
      thresholds.high_share > thresholds.severe_share) {
    section.fail("a 'high' threshold is above its 'severe' one.",
                 fmt::format("'severe_leakage' is {} and 'severe_share' is {}; raise them too.",
                             thresholds.severe_leakage, thresholds.severe_share));
  }
}

void read_model_or_fault(const YamlValue& section, Config& config) {
  try {
    config.model = read_model(section);
  } catch (const Error& fault) {
    config.model_fault = fault;
  }
}

Ignore read_ignore(const YamlValue& entry) {
  std::optional<Declared> code;
  std::optional<Declared> reason;
  std::vector<Declared> columns;
  entry.read_keys({{"code", into(code)}, {"column", into(columns)}, {"reason", into(reason)}});
  if (!code) entry.fail("an entry of 'ignore' needs a 'code'.", "See assay rules for the codes.");
  return {*code, std::move(columns),
          required_reason(reason, entry, fmt::format("ignoring {}", quote(code->text)),
                          "Say why the finding does not apply; the report lists it.")};
}

}  // namespace

Config load_config(const std::string& path) {
  const std::string text = read_file(path, kLargestConfig, "the config", "CONFIG_NOT_READABLE");
  Config config{.path = path, .sha256 = sha256(text)};
  const auto beside_config = [&](const YamlValue& value) {
    Declared file = value.text();
    file.text = std::filesystem::path(path).parent_path() / file.text;
    return file;
  };
  YamlValue::parse(text, path)
      .read_keys({
          {"contract", [&](const YamlValue& value) { read_contract(value, config); }},
          {"data", [&](const YamlValue& value) { config.data = beside_config(value).text; }},
          {"read", [&](const YamlValue& value) { read_reading(value, config.read); }},
          {"test", [&](const YamlValue& value) { config.test = beside_config(value); }},
          {"earlier", [&](const YamlValue& value) { config.earlier = beside_config(value); }},
          {"ignore",
           [&](const YamlValue& value) {
             for (const YamlValue& entry : value.items())
               config.ignore.push_back(read_ignore(entry));
           }},
          {"model", [&](const YamlValue& value) { read_model_or_fault(value, config); }},
          {"severity", [&](const YamlValue& value) { read_severity(value, config); }},
          {"split_policy",
           [&](const YamlValue& value) { read_split_policy(value, config.split_policy); }},
      });
  return config;
}

}  // namespace assay
