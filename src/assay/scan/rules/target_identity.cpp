#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/identity/linear_identity.h"
#include "assay/scan/identity/sibling_flags.h"
#include "assay/scan/wording.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr Rule kTargetIdentity{
    .code = "TARGET_IDENTITY",
    .category = Category::kTargetLeakage,
    .severity = Severity::kCritical,
    .finds =
        "Several columns that give the target exactly: as a weighted sum, a product or a ratio, as "
        "sibling labels, or as its one-hot spelling. It is only suspected where that holds nearly "
        "or in most rows, or where a class is the union of some flags.",
    .why = "None of them need look like a leak alone, yet a model works the answer out from them.",
    .remedy = "Drop each of the columns that is not known when the prediction is made.",
};

constexpr double kFalseIdentityProofs = 1e-6;
constexpr double kFalseIdentitySuspicions = 1e-4;

// It accuses the terms that nobody vouched for, or else all.
Finding identity_finding(const Scan& scan, std::vector<const Feature*> terms, bool proved) {
  std::ranges::sort(terms, {}, &Feature::index);
  Finding finding{.rule = &kTargetIdentity,
                  .severity = proved ? Severity::kCritical : Severity::kHigh,
                  .basis = proved ? Basis::kProved : Basis::kSuspected};
  std::vector<std::string> names;
  for (const Feature* term : terms) {
    names.push_back(term->name());
    if (!scan.data.find_known(term->name())) finding.columns.push_back(term->name());
  }
  if (finding.columns.empty()) finding.columns = names;
  finding.message = quote_all(names, 8);
  finding.evidence = {{"terms", std::move(names)}};
  return finding;
}

bool is_unit_weight(double weight) { return std::abs(std::abs(weight) - 1) < 1e-6; }

// Terms that are simply added or taken away; a flag counts as 0 and 1 however it is spelled.
bool has_unit_weights(const LinearIdentity& identity) {
  for (size_t i = 0; i < identity.terms.size(); ++i) {
    const ColumnFacts& facts = identity.terms[i]->facts;
    const double weight = identity.weights[i];
    if (is_unit_weight(weight)) continue;
    if (!is_unit_weight(weight * (facts.greatest - facts.least))) return false;
  }
  return true;
}

std::string_view name_formula(const LinearIdentity& identity) {
  const bool adds = std::ranges::all_of(identity.weights, [](double w) { return w > 0; });
  const bool unit = std::ranges::all_of(identity.weights, is_unit_weight);
  if (identity.scale == TermScale::kLogarithm) {
    if (!unit) return "product of powers";
    return adds ? "product" : "ratio";
  }
  if (!unit) return "weighted sum";
  return adds ? "sum" : "difference";
}

std::string describe_extent(const Scan& scan, const LinearIdentity& identity) {
  const std::string rows = count_of(identity.rows, "row") +
                           (identity.rows < scan.data.table.rows() ? " where they are filled" : "");
  if (identity.closeness == Closeness::kExact) return "in all " + rows;
  if (identity.closeness == Closeness::kInMostRows) {
    return fmt::format("in {} of the {}",
                       percent(identity.rows - identity.exceptions, identity.rows), rows);
  }
  return fmt::format("all but exactly (R-squared {:.4f})", identity.r_squared);
}

std::optional<Finding> report_formula(const Scan& scan, const LinearIdentity& identity) {
  const bool unit = has_unit_weights(identity);
  const double surprise = unit ? identity.surprise_by_rows : identity.surprise;
  if (surprise < surprise_needed(1, kFalseIdentitySuspicions)) return std::nullopt;
  const double proof = surprise_needed(1, kFalseIdentityProofs);
  const bool exact = identity.closeness == Closeness::kExact;
  const bool by_groups =
      exact && identity.surprise < proof && may_pick_groups(scan, identity.terms);
  const bool proved =
      exact && !by_groups && surprise >= proof && 5 * identity.rows >= scan.data.table.rows();
  const bool siblings =
      unit && scan.data.target.kind == TargetKind::kBinary &&
      std::ranges::all_of(identity.terms, [](const Feature* term) { return is_flag(*term); });
  const std::string_view relation = siblings ? "sibling labels" : name_formula(identity);
  Finding finding = identity_finding(scan, identity.terms, proved);
  finding.message +=
      fmt::format(" give the target {} as {}{} {}{}{}.", quote(scan.target().name()),
                  siblings ? "" : "a ", relation, describe_extent(scan, identity),
                  identity.scale == TermScale::kEmptyIsZero ? ", with empty cells as zero" : "",
                  by_groups ? "; they may only mark groups of rows that share a label" : "");
  finding.evidence.insert(finding.evidence.end(),
                          {{"relation", std::string(relation)},
                           {"rows", identity.rows},
                           {"exceptions", identity.exceptions},
                           {"r_squared", round_evidence(identity.r_squared)}});
  return finding;
}

Finding report_flags(const Scan& scan, const FlagIdentity& identity) {
  const bool proved = identity.form == FlagForm::kOneHot &&
                      identity.surprise >= surprise_needed(1, kFalseIdentityProofs);
  const Target& target = scan.data.target;
  const std::string name = quote(scan.target().name());
  Finding finding = identity_finding(scan, identity.flags, proved);
  std::string relation = "one-hot spelling";
  if (identity.form == FlagForm::kOneHot || identity.form == FlagForm::kSomeHot) {
    finding.message +=
        fmt::format(" each mark exactly one of the {} classes of the target {}, in all {}.",
                    target.class_names.size(), name, count_of(identity.rows, "row"));
  } else {
    relation = identity.form == FlagForm::kAnyOf ? "any of" : "exclusive flags";
    finding.message += fmt::format(
        " each have a value that occurs only where the target {} is {}, and together mark {} of "
        "those {}.",
        name, quote(target.class_names[identity.label]), percent(identity.covered, identity.rows),
        count_of(identity.rows, "row"));
  }
  finding.evidence.insert(
      finding.evidence.end(),
      {{"relation", relation}, {"rows", identity.rows}, {"marked_rows", identity.covered}});
  return finding;
}

std::optional<Finding> find_identity(const Scan& scan, std::span<const Feature* const> features) {
  const std::optional<FlagIdentity> flags = find_flag_identity(scan, features);
  if (flags && flags->form == FlagForm::kOneHot) return report_flags(scan, *flags);
  const std::optional<LinearIdentity> formula = find_linear_identity(scan, features);
  std::optional<Finding> finding = formula ? report_formula(scan, *formula) : std::nullopt;
  // Flags that seldom meet also add up to their union in most rows, which says less.
  if (flags && (!finding || formula->closeness != Closeness::kExact)) {
    return report_flags(scan, *flags);
  }
  return finding;
}

void check_target_identity(const Scan& scan, ScanResult& result) {
  constexpr size_t kMostIdentities = 4;
  std::vector<const Feature*> features = scan.suspects;
  std::erase_if(features, [](const Feature* feature) {
    const ColumnFacts& facts = feature->facts;
    const bool is_copy = feature->giveaway == Giveaway::kRecoding;
    return is_copy || facts.filled == 0 || (!facts.varies && facts.missing == 0);
  });
  std::ranges::sort(features, {}, &Feature::index);
  while (result.findings.size() < kMostIdentities) {
    std::optional<Finding> finding = find_identity(scan, features);
    if (!finding) return;
    std::erase_if(features, [&](const Feature* feature) {
      return std::ranges::find(finding->columns, feature->name()) != finding->columns.end();
    });
    result.findings.push_back(std::move(*finding));
  }
}

}  // namespace

const Check kTargetIdentityCheck{&kTargetIdentity, check_target_identity};

}  // namespace assay
