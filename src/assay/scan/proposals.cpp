#include "assay/scan/proposals.h"

#include <algorithm>

#include "assay/base/text.h"
#include "assay/scan/facts/role_candidates.h"

namespace assay {
namespace {

int points_as_a_target(const Column& column, bool is_last) {
  const ColumnFacts facts = describe_column(column);
  if (!facts.varies || facts.identifier || column.type() == ColumnType::kTime) return 0;
  const size_t values = count_distinct(column, facts);
  const bool alone = facts.name.words().size() == 1;
  const int two_valued = values == 2 ? 2 : 0;
  const int last = is_last ? 3 : 0;
  if (facts.name.has("target,label") || (alone && facts.name.has("y,class,outcome")))
    return 8 + (alone ? 2 : 0) + two_valued + last;
  if (values == 2 && facts.name.has("churn,churned,default,defaulted,fraud,survived,died,converted,"
                                    "bad,outcome,event,cancelled,canceled,denied,approved")) {
    return 6 + last;
  }
  return column.is_text() && values > 20 ? 0 : two_valued + last;
}

bool names_parts(const Column& column) {
  const auto has = [&](std::string_view word) {
    return std::ranges::count(column.levels(), word, lower_ascii) > 0;
  };
  return column.levels().size() <= 3 && has("train") && has("test");
}

}  // namespace

std::optional<std::string> propose_target(const Table& table) {
  std::optional<std::string> best;
  int most = 1;
  for (const Column& column : table.columns()) {
    const int points = points_as_a_target(column, &column == &table.columns().back());
    if (points < most) continue;
    most = points;
    best = column.name();
  }
  return best;
}

ProposedRoles propose_roles(const Dataset& data) {
  const ScanSettings settings;
  const Scan scan(data, settings);
  RoleCandidates found = find_role_candidates(scan);
  // A column with a role is no longer examined, so one that may be a leak must not get one.
  const auto may_leak = [](const Feature* feature) {
    return feature->forbidden || feature->link.strongest().strength >= 0.3 ||
           feature->facts.name.has(
               "status,end,ended,close,closed,closing,last,updated,birth,dob,due");
  };
  std::erase_if(found.times, may_leak);
  ProposedRoles roles;
  // With no time, values that recur are as likely a category, such as a country.
  if (!found.entities.empty()) {
    const Feature& best = *found.entities.front().feature;
    if (best.facts.identifier || data.periods || !found.times.empty()) roles.entity = best.name();
  }
  if (!found.times.empty()) roles.time = found.times.front()->name();
  for (const Feature& feature : scan.features) {
    if (!data.split && names_parts(*feature.column)) roles.split = feature.name();
  }
  return roles;
}

}  // namespace assay
