#include "assay/api/profile.h"

#include "assay/api/input.h"
#include "assay/base/parallel.h"
#include "assay/contract/column_lookup.h"
#include "assay/scan/profile.h"

namespace assay {
namespace {

void label_roles(const Table& table, const Contract& contract, std::span<ColumnProfile> columns) {
  const auto label = [&](std::optional<size_t> column, std::string_view role) {
    if (column && *column < columns.size()) columns[*column].role = role;
  };
  const auto label_declared = [&](const std::optional<Declared>& name, std::string_view role) {
    if (name) label(find_column(table, *name), role);
  };
  for (const Declared& name : split_lists(table, contract.forbidden)) {
    label(table.find(name.text), "forbidden");
  }
  label_declared(contract.split, "split");
  label_declared(contract.time, "time");
  label_declared(contract.entity, "entity");
  label_declared(contract.target, "target");
}

}  // namespace

Profile run_profile(const ProfileRequest& request) {
  Profile profile;
  with_threads(request.jobs, [&] {
    UnboundInput input = read_input(request.input, profile.provenance);
    const Table& table = input.loaded.table;
    profile.rows = table.rows();
    profile.column_count = table.columns().size();
    profile.columns = profile_columns(table, request.most_columns);
    profile.notes = std::move(input.loaded.notes);
    label_roles(table, input.contract, profile.columns);
  });
  return profile;
}

}  // namespace assay
