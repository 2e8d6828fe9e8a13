#include "assay/contract/bind.h"

#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/contract/categories.h"
#include "assay/contract/column_lookup.h"
#include "assay/contract/horizon.h"
#include "assay/contract/split.h"
#include "assay/contract/target.h"
#include "assay/table/time_axis.h"

namespace assay {
namespace {

// The columns that are not features, and what each is instead.
class Roles {
 public:
  explicit Roles(const Table& table) : table_(&table) {}

  std::optional<size_t> assign(const std::optional<Declared>& name, std::string_view role) {
    if (!name) return std::nullopt;
    const size_t column = find_column(*table_, *name);
    const auto [entry, is_new] = role_of_.emplace(column, role);
    if (!is_new) {
      throw Error("CONFLICTING_ROLES",
                  fmt::format("{}: {} cannot be both the {} and the {}.", name->origin,
                              quote(name->text), entry->second, role),
                  "Give each role its own column, or leave the role out.");
    }
    return column;
  }

  bool has_role(size_t column) const { return role_of_.contains(column); }
  std::string_view role_of(size_t column) const { return role_of_.at(column); }

 private:
  const Table* table_;
  std::map<size_t, std::string_view> role_of_;
};

template <class Wanted>
size_t drop_rows_unless(Table& table, Wanted wanted) {
  std::vector<Row> kept(table.rows());
  std::iota(kept.begin(), kept.end(), 0);
  const size_t dropped = std::erase_if(kept, [&](Row row) { return !wanted(row); });
  if (dropped > 0 && !kept.empty()) table = std::move(table).keep(kept);
  return dropped;
}

void drop_unlabelled_rows(Dataset& data, size_t target) {
  const Column column = data.table.column(target);
  const size_t dropped =
      drop_rows_unless(data.table, [&](Row row) { return !column.is_missing(row); });
  if (dropped == column.size()) {
    throw Error("NO_TARGET_VALUES",
                fmt::format("No row has a value in the target {}.", quote(column.name())),
                "Use the labelled table that the model is trained on.");
  }
  data.rows_without_target = dropped;
  if (dropped > 0) {
    data.notes.push_back(fmt::format("Dropped {} with no target.", count_of(dropped, "row")));
  }
}

void drop_earlier_rows(Dataset& data, std::optional<size_t> time, const Declared& from) {
  if (!time) {
    throw Error("MISSING_ROLE", fmt::format("{} needs a time column.", from.origin),
                "Name it with --time-column, or as prediction_time in the config.");
  }
  const Column axis = as_time_axis(data.table.column(*time));
  const double start = parse_time_point(from.text, axis);
  const size_t dropped =
      drop_rows_unless(data.table, [&](Row row) { return axis.values()[row] >= start; });
  if (dropped == axis.size()) {
    throw Error("NO_ROWS_IN_PERIOD",
                fmt::format("{}: no row of {} is at or after {}.", from.origin, quote(axis.name()),
                            quote(from.text)),
                "Give an earlier period, spelled as in the column.");
  }
  data.notes.push_back(
      fmt::format("Left out {} not at or after {}.", count_of(dropped, "row"), quote(from.text)));
}

// Rows with no time stay: a test file need not have the column.
void unassign_earlier_rows(Split& split, size_t time, const Declared& from) {
  const Column axis = as_time_axis(split.table.column(time));
  const double start = parse_time_point(from.text, axis);
  for (size_t row = 0; row < axis.size(); ++row) {
    if (axis.values()[row] < start) split.parts[row] = Part::kLeftOut;
  }
}

void declare_categories(Dataset& data, std::span<const size_t> declared, const Roles& roles) {
  std::vector<Column> columns(data.table.columns().begin(), data.table.columns().end());
  for (const size_t column : declared) {
    if (!roles.has_role(column)) columns[column] = as_categories(columns[column]);
  }
  data.table = Table(std::move(columns));
}

void bind_entities(Dataset& data, size_t column) {
  const Distinct values = distinct_values(data.table.column(column));
  Entities entities{.column = column, .count = values.count()};
  entities.ids.reserve(values.codes.size());
  for (const int32_t code : values.codes) {
    entities.ids.push_back(code == Column::kMissingCode ? entities.count++ : code);
  }
  if (const size_t unnamed = entities.count - values.count(); unnamed > 0) {
    data.notes.push_back(fmt::format("Took each of {} with no {} as an entity by itself.",
                                     count_of(unnamed, "row"),
                                     quote(data.table.column(column).name())));
  }
  data.entities = std::move(entities);
}

void bind_forbidden(Dataset& data, const ForbiddenColumns& forbidden, const Roles& roles) {
  for (const size_t column : forbidden.present) {
    if (roles.has_role(column)) {
      data.not_checked.push_back(
          {fmt::format("Forbidden column {}", quote(data.table.column(column).name())),
           fmt::format("It is the {}, which is never a feature.", roles.role_of(column))});
    } else {
      data.forbidden.push_back(column);
    }
  }
  if (!forbidden.already_removed.empty()) {
    data.notes.push_back(fmt::format("Forbidden but not in the table, so already removed: {}.",
                                     quote_all(forbidden.already_removed)));
  }
}

void bind_known(Dataset& data, std::span<const Vouched> known) {
  for (const Vouched& entry : known) {
    for (const Declared& name : split_lists(data.table, {&entry.column, 1})) {
      const size_t column = find_column(data.table, name);
      if (std::ranges::binary_search(data.forbidden, column)) {
        throw Error("CONFLICTING_ROLES",
                    fmt::format("{}: {} cannot be both known before the prediction and forbidden.",
                                name.origin, quote(name.text)),
                    "Keep the declaration that is true.");
      }
      data.known.push_back({column, entry.reason});
    }
  }
}

}  // namespace

Dataset bind_contract(Table table, const Contract& contract, const std::optional<Table>& test) {
  Dataset data{.table = std::move(table)};
  Roles roles(data.table);
  const auto target = roles.assign(contract.target, "target");
  if (!target) {
    throw Error("MISSING_ROLE", "No target column was named.",
                "Name it with --target, or as contract.target in a config.");
  }
  const auto entity = roles.assign(contract.entity, "entity");
  const auto time = roles.assign(contract.time, "prediction time");
  if (contract.available_until && find_column(data.table, *contract.available_until) != time) {
    data.available_until = roles.assign(contract.available_until, "time of the latest feature");
  }
  if (contract.horizon && names_a_column(data.table, *contract.horizon)) {
    roles.assign(contract.horizon, "time at which the label is known");
  }
  if (contract.split) {
    const size_t column = roles.assign(contract.split, "split").value_or(0);
    data.split = split_by_column(data.table, column, *contract.split);
  } else if (test) {
    data.split = split_by_file(data.table, *test);
  }
  for (size_t column = 0; column < data.table.columns().size(); ++column) {
    if (!roles.has_role(column)) data.features.push_back(column);
  }
  bind_forbidden(data, find_forbidden(data.table, contract.forbidden, data.features), roles);
  bind_known(data, contract.known);
  std::vector<size_t> categorical;
  for (const Declared& name : split_lists(data.table, contract.categorical)) {
    categorical.push_back(find_column(data.table, name));
  }

  if (entity || time) data.history = data.table;
  drop_unlabelled_rows(data, *target);
  if (contract.from_period) drop_earlier_rows(data, time, *contract.from_period);
  if (contract.from_period && time && data.split) {
    unassign_earlier_rows(*data.split, *time, *contract.from_period);
  }
  declare_categories(data, categorical, roles);
  data.target = read_target(data.table, *target, contract);
  if (entity) bind_entities(data, *entity);
  if (time) {
    const Column axis = as_time_axis(data.table.column(*time));
    data.periods = Periods{*time, axis, distinct_values(axis)};
  }
  if (contract.horizon) bind_horizon(data, *contract.horizon);
  return data;
}

}  // namespace assay
