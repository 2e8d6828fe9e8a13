#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/facts/role_candidates.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kUndeclaredEntity{
    .code = "UNDECLARED_ENTITY",
    .category = Category::kSplit,
    .severity = Severity::kMedium,
    .finds = "A column that looks like an entity, by which the target clusters, with none named.",
    .why =
        "Shuffled rows put each entity on both sides, so the score rewards recognising it and is "
        "too high for new ones.",
    .remedy = "Name the column with --entity, and keep each entity on one side of the split.",
};

NotChecked suggest_role(std::string what, std::span<const std::string> names, std::string_view role,
                        std::string_view flag) {
  return {std::move(what),
          fmt::format("{} {} like {}, and none was named. If so, pass {} {}.", quote_all(names, 3),
                      names.size() == 1 ? "looks" : "look", role, flag, quote(names.front()))};
}

bool is_kept_apart(const Split& split, size_t column) {
  const Distinct values = distinct_values(split.table.column(column));
  for (size_t row = 0; row < values.codes.size(); ++row) {
    const int32_t code = values.codes[row];
    if (code >= 0 && split.parts[row] != split.parts[values.first_rows[code]]) return false;
  }
  return true;
}

bool inflates_a_shuffled_score(const Dataset& data, const EntityCandidate& candidate) {
  constexpr size_t kFewestEntities = 30;
  constexpr double kClearClustering = 0.2;
  return candidate.values >= kFewestEntities && candidate.clustering >= kClearClustering &&
         !(data.split && is_kept_apart(*data.split, candidate.feature->index));
}

void check_undeclared_roles(const Scan& scan, ScanResult& result) {
  const RoleCandidates found = find_role_candidates(scan);
  std::vector<std::string> entities;
  for (const EntityCandidate& candidate : found.entities) {
    const bool inflates =
        result.findings.empty() && inflates_a_shuffled_score(scan.data, candidate);
    const std::string& name = candidate.feature->name();
    if (inflates || candidate.points == found.entities.front().points) entities.push_back(name);
    if (!inflates) continue;
    result.findings.push_back(
        {.rule = &kUndeclaredEntity,
         .severity = Severity::kMedium,
         .basis = Basis::kSuspected,
         .columns = {name},
         .message =
             fmt::format("{} looks like an entity: its {} recur, and rows that share one "
                         "tend to share the target (correlation about {:.1f}).",
                         quote(name), count_of(candidate.values, "value"), candidate.clustering),
         .evidence = {{"values", candidate.values},
                      {"correlation", round_evidence(candidate.clustering)}}});
  }
  if (!entities.empty()) {
    result.not_checked.push_back(
        suggest_role("Leaks between the rows of an entity", entities, "an entity", "--entity"));
  }
  std::vector<std::string> times(found.times.size());
  std::ranges::transform(found.times, times.begin(), &Feature::name);
  if (!times.empty()) {
    result.not_checked.push_back(
        suggest_role("Leaks from later rows", times, "a time", "--time-column"));
  }
}

}  // namespace

const Check kUndeclaredRolesCheck{&kUndeclaredEntity, check_undeclared_roles};

}  // namespace assay
