#include "assay/api/init.h"

#include <algorithm>
#include <filesystem>

#include "assay/api/input.h"
#include "assay/base/error.h"
#include "assay/contract/bind.h"
#include "assay/contract/column_lookup.h"
#include "assay/contract/config_text.h"
#include "assay/scan/profile.h"
#include "assay/scan/proposals.h"

namespace assay {
namespace {

Table read_for_draft(const DataRequest& request) {
  Provenance ignored;
  return read_input(request, ignored).loaded.table;
}

std::string relative_to(const std::string& config, const std::string& file) {
  namespace fs = std::filesystem;
  const fs::path whole = fs::absolute(file);
  // The folder's links are followed, as they will be when the path is read; the file's own is kept.
  const fs::path folder = fs::relative(whole.parent_path(), fs::absolute(config).parent_path());
  const fs::path near = (folder / whole.filename()).lexically_normal();
  return fs::path(file).is_absolute() && *near.begin() == ".." ? whole : near;
}

}  // namespace

ConfigDraft::ConfigDraft(const DataRequest& request) : table_(read_for_draft(request)) {}

Profile ConfigDraft::profile() const {
  return {table_.rows(), table_.columns().size(), profile_columns(table_, table_.columns().size())};
}

DataRequest ConfigDraft::with_proposals(DataRequest given) const {
  if (!given.target) {
    std::vector<Column> free;
    const std::vector<Declared> forbidden = split_lists(table_, with_flags({}, given).forbidden);
    for (const Column& column : table_.columns()) {
      const std::string& name = column.name();
      if (name != given.entity && name != given.time && name != given.split &&
          std::ranges::count(forbidden, name, &Declared::text) == 0)
        free.push_back(column);
    }
    given.target = propose_target(Table(std::move(free)));
  }
  if (!given.target) return given;
  const ProposedRoles proposed = propose_roles(bind_contract(table_, with_flags({}, given)));
  if (proposed.entity) given.entity = proposed.entity;
  if (proposed.time && proposed.time != given.entity) given.time = proposed.time;
  if (proposed.split && !given.test) given.split = proposed.split;
  return given;
}

void ConfigDraft::check(const DataRequest& roles) const {
  const Contract contract = with_flags({}, roles);
  // An audit takes a forbidden column that is absent for removed. Here it can only be a slip.
  for (const Declared& name : split_lists(table_, contract.forbidden)) find_column(table_, name);
  const Dataset data = bind_contract(table_, contract);
  if (!data.not_checked.empty()) {
    throw Error("CONFLICTING_ROLES",
                data.not_checked.front().what + ". " + data.not_checked.front().reason);
  }
}

std::string ConfigDraft::text(const DataRequest& roles, const DataRequest& given,
                              const std::string& path) const {
  check(roles);
  Config config{.contract = with_flags({}, roles), .read = roles.read};
  Contract& contract = config.contract;
  contract.forbidden = split_lists(table_, contract.forbidden);
  for (const auto& [role, flag] :
       {std::pair(&contract.target, &given.target), std::pair(&contract.entity, &given.entity),
        std::pair(&contract.time, &given.time), std::pair(&contract.split, &given.split)}) {
    if (*role && !*flag) (*role)->origin = kProposed;
  }
  if (roles.data != "-") config.data = relative_to(path, roles.data);
  if (roles.test) config.test = Declared{relative_to(path, *roles.test), ""};
  if (roles.earlier) config.earlier = Declared{relative_to(path, *roles.earlier), ""};
  return config_text(config);
}

}  // namespace assay
