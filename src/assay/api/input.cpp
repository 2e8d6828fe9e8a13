#include "assay/api/input.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/core.h>

#include "assay/api/version.h"
#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/code/check.h"
#include "assay/contract/bind.h"
#include "assay/contract/column_lookup.h"
#include "assay/finding/catalogue.h"
#include "assay/leakage/findings.h"
#include "assay/stats/rounding.h"

namespace assay {
namespace {

// The config's forbidden columns that --forbid has let back in among the features.
std::vector<NotChecked> overridden_forbidden(const Contract& configured, const Dataset& data) {
  std::vector<std::string> names;
  for (const Declared& name : split_lists(data.table, configured.forbidden)) {
    const auto column = data.table.find(name.text);
    if (column && std::ranges::binary_search(data.features, *column) &&
        !std::ranges::binary_search(data.forbidden, *column)) {
      names.push_back(name.text);
    }
  }
  if (names.empty()) return {};
  return {{fmt::format("Leakage through {}", quote_all(names)),
           "--forbid replaced the config's forbidden columns."}};
}

DataSummary summarise(const Dataset& data, std::vector<std::string> notes) {
  const auto name = [&](size_t column) { return data.table.column(column).name(); };
  notes.insert(notes.end(), data.notes.begin(), data.notes.end());
  DataSummary summary{.rows = data.table.rows(),
                      .rows_without_target = data.rows_without_target,
                      .features = data.features.size(),
                      .target = name(data.target.column),
                      .forbidden = data.names_of(data.forbidden),
                      .notes = std::move(notes)};
  constexpr std::array kTargetKinds = {"binary", "multiclass", "numeric"};
  summary.target_kind = kTargetKinds.at(static_cast<size_t>(data.target.kind));
  for (const KnownColumn& known : data.known) {
    summary.known.emplace_back(name(known.column), known.reason);
  }
  if (data.horizon) summary.horizon = data.horizon->text;
  if (data.target.kind == TargetKind::kBinary) {
    summary.positive = data.target.class_names[1];
    summary.positives = static_cast<size_t>(std::ranges::count(data.target.classes, 1));
  }
  if (data.entities) {
    summary.entity = name(data.entities->column);
    summary.entities = data.entities->count;
  }
  if (data.periods) {
    summary.time = name(data.periods->column);
    summary.periods = data.periods->order.count();
  }
  if (data.split) {
    if (data.split->column) summary.split = name(*data.split->column);
    for (const Part part : {Part::kTrain, Part::kValidation, Part::kTest}) {
      const auto rows = static_cast<size_t>(std::ranges::count(data.split->parts, part));
      if (rows > 0) summary.parts.push_back({std::string(name_of(part)), rows});
    }
  }
  return summary;
}

// A config that was only found must not silence findings about some other table.
Config config_for(const DataRequest& request, std::vector<std::string>& notes) {
  std::vector<std::string> found = {"assay.yml", "assay.yaml"};
  std::erase_if(found, [&](const std::string& name) {
    return !request.finds_config || !std::filesystem::exists(name);
  });
  if (!request.config.empty()) {
    if (found.empty() || std::filesystem::exists(request.config))
      return load_config(request.config);
    throw Error("CONFIG_NOT_READABLE", fmt::format("There is no config {}.", quote(request.config)),
                fmt::format("Leave out --config to use {}, which is here.", found.front()));
  }
  if (found.empty()) return {};
  if (found.size() > 1)
    throw Error("BAD_CONFIG", "Both assay.yml and assay.yaml are here.", "Name one with --config.");
  Config config = load_config(found.front());
  if (request.data.empty() || !request.target || is_same_file(request.data, config.data) ||
      (config.data.empty() && config.contract.target &&
       config.contract.target->text == request.target)) {
    return config;
  }
  notes.push_back(fmt::format("Left {} aside, as it is for another table.", found.front()));
  return {};
}

std::vector<ColumnRecord> record_columns(const Dataset& data) {
  std::vector<ColumnRecord> records(data.table.columns().size());
  parallel_for(records.size(), [&](size_t index) {
    const Column& column = data.table.column(index);
    ColumnRecord& record = records[index];
    record = {column.name(), std::string(data.role_of(index)), std::string(name_of(column.type()))};
    size_t positives = 0;
    for (size_t row = 0; row < column.size(); ++row) {
      if (!column.is_missing(row)) continue;
      ++record.missing;
      if (data.target.kind == TargetKind::kBinary) positives += data.target.classes[row];
    }
    if (record.missing == 0 || data.target.kind != TargetKind::kBinary) return;
    record.positive_rate_where_missing =
        round_to(static_cast<double>(positives) / static_cast<double>(record.missing), 1e4);
  });
  return records;
}

std::optional<Declared> test_file_of(const DataRequest& request, const Config& config) {
  if (request.test) return Declared{*request.test, "--test"};
  return request.split ? std::nullopt : config.test;
}

std::optional<Declared> earlier_file_of(const DataRequest& request, const Config& config) {
  return request.earlier ? Declared{*request.earlier, "--earlier"} : config.earlier;
}

ReadOptions read_options(const DataRequest& request, const Config& config) {
  ReadOptions options = config.read;
  if (request.read.separator) options.separator = request.read.separator;
  if (request.read.decimal) options.decimal = request.read.decimal;
  if (!request.read.encoding.empty()) options.encoding = request.read.encoding;
  if (!request.read.date_format.empty()) options.date_format = request.read.date_format;
  options.has_companion = test_file_of(request, config) || earlier_file_of(request, config);
  return options;
}

Table read_companion(const Declared& file, std::string_view name, const DataRequest& request,
                     UnboundInput& input, std::string& sha256) {
  LoadedTable other = read_table(file.text, read_options(request, input.config));
  sha256 = std::move(other.sha256);
  std::vector<std::string>& notes = input.loaded.notes;
  for (const std::string& note : other.notes) {
    if (std::ranges::count(notes, note) == 0)
      notes.push_back(fmt::format("In the {}: {}", name, note));
  }
  return std::move(other.table);
}

std::optional<Table> read_test_file(const DataRequest& request, UnboundInput& input,
                                    Provenance& provenance) {
  const std::optional<Declared> file = test_file_of(request, input.config);
  if (!file) return std::nullopt;
  if (input.contract.split) {
    throw Error("CONFLICTING_ROLES",
                fmt::format("{}: a test file and a split column ({}) cannot both give the split.",
                            file->origin, input.contract.split->origin),
                "Keep one of the two.");
  }
  return read_companion(*file, "test file", request, input, provenance.test_sha256);
}

void refuse_ignores_of_code(const Config& config) {
  for (const Ignore& entry : config.ignore) {
    const Rule* rule = find_rule(code_rules(), entry.code.text);
    if (!rule) continue;
    throw Error("BAD_CONFIG",
                fmt::format("{}: {} is a rule of assay code, which reads no config.",
                            entry.code.origin, rule->code),
                fmt::format("Write # assay: ignore[{}] on the line itself.", rule->code));
  }
}

}  // namespace

Contract with_flags(Contract contract, const DataRequest& request) {
  const auto set = [](std::optional<Declared>& field, const std::optional<std::string>& value,
                      const char* flag) {
    if (value) field = Declared{*value, flag};
  };
  // What the config says of a column does not carry over to another column in its role.
  if (request.time && contract.time && contract.available_until &&
      contract.available_until->text == contract.time->text) {
    contract.available_until.reset();
  }
  if (request.target && contract.target && *request.target != contract.target->text) {
    contract.positive.reset();
    contract.target_kind.reset();
  }
  set(contract.target, request.target, "--target");
  set(contract.positive, request.positive, "--positive");
  set(contract.target_kind, request.target_kind, "--target-kind");
  set(contract.entity, request.entity, "--entity");
  set(contract.time, request.time, "--time-column");
  set(contract.horizon, request.horizon, "--horizon");
  set(contract.from_period, request.from_period, "--from-period");
  if (request.test) contract.split.reset();
  set(contract.split, request.split, "--split");
  if (!request.forbid.empty()) contract.forbidden.clear();
  for (const std::string& names : request.forbid) {
    contract.forbidden.push_back({names, "--forbid", true});
  }
  return contract;
}

UnboundInput read_input(const DataRequest& request, Provenance& provenance) {
  std::vector<std::string> notes;
  Config config = config_for(request, notes);
  refuse_ignores_of_code(config);
  std::string path = request.data.empty() ? config.data : request.data;
  if (path.empty()) {
    throw Error("NO_DATA", "No table was named.",
                "Give its path after the command, with --data, or as 'data' in the config; assay "
                "init writes one.");
  }
  LoadedTable loaded = read_table(path, read_options(request, config));
  loaded.notes.insert(loaded.notes.begin(), notes.begin(), notes.end());
  provenance.data_sha256 = loaded.sha256;
  provenance.config_sha256 = config.sha256;
  provenance.version = version();
  Contract contract = with_flags(config.contract, request);
  return {std::move(config), std::move(contract), std::move(path), std::move(loaded)};
}

Input load_input(const DataRequest& request, Report& report) {
  UnboundInput input = read_input(request, report.provenance);
  const std::optional<Table> test = read_test_file(request, input, report.provenance);
  Dataset data = bind_contract(std::move(input.loaded.table), input.contract, test);
  if (const auto file = earlier_file_of(request, input.config)) {
    data.earlier =
        read_companion(*file, "earlier extract", request, input, report.provenance.earlier_sha256);
  }

  report.data = summarise(data, std::move(input.loaded.notes));
  report.data.path = input.path;
  report.data.from_period = request.from_period.value_or("");
  if (request.config.empty()) report.data.found_config = input.config.path;
  if (report.kind != "scan") report.columns = record_columns(data);
  report.inputs = {input.path, input.config.path};
  for (const auto& file :
       {test_file_of(request, input.config), earlier_file_of(request, input.config)}) {
    if (file) report.inputs.push_back(file->text);
  }
  report.add({}, data.not_checked);
  report.add({}, overridden_forbidden(input.config.contract, data));
  report.add({}, input.config.without_effect);
  return {std::move(input.config), std::move(data)};
}

void scan_input(Input& input, ScanPurpose purpose, Report& report) {
  ScanResult scan = scan_dataset(
      input.data, {purpose, report.provenance.seed, input.config.ignore, fold_rules()});
  for (Finding& finding : scan.findings) finding.from_scan = true;
  report.add(scan.findings, scan.not_checked);
  input.data.restored = std::move(scan.restored);
  report.ignored = std::move(scan.ignored);
  report.complete = report.complete && scan.complete;
}

}  // namespace assay
