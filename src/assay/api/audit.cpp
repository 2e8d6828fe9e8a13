#include "assay/api/audit.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/api/input.h"
#include "assay/base/error.h"
#include "assay/base/parallel.h"
#include "assay/leakage/audit.h"
#include "assay/leakage/copies.h"
#include "assay/leakage/findings.h"
#include "assay/scan/ignore.h"

namespace assay {
namespace {

constexpr size_t kMostStabilitySeeds = 100;

void require_option(bool holds, const std::string& message, std::string hint) {
  if (!holds) throw Error("BAD_OPTION", message, std::move(hint));
}

AuditSettings settings_from(const AuditRequest& request) {
  const bool needs_null = request.stability || request.full_null;
  const AuditSettings settings{
      .tier = request.stability ? Tier::kCertify
                                : request.tier.value_or(needs_null ? Tier::kCertify : Tier::kAudit),
      .seed = request.seed,
      .full_null = request.full_null,
      .null_seeds = request.stability ? request.seeds.value_or(AuditRequest::kStabilitySeeds) : 1};
  require_option(!request.full_null || settings.tier == Tier::kCertify,
                 "--full-null needs the null, which this tier does not run.",
                 "Use --tier certify.");
  require_option(!request.stability || request.tier != Tier::kScan,
                 "--stability needs the null, and the scan tier fits no model.",
                 "Leave out --tier.");
  require_option(request.stability || !request.seeds, "--seeds has no effect without --stability.",
                 "Add --stability, or use --seed to choose the one seed.");
  require_option(!request.stability ||
                     (settings.null_seeds >= 2 && settings.null_seeds <= kMostStabilitySeeds),
                 fmt::format("--seeds must be from 2 to {}.", kMostStabilitySeeds), "");
  if (const auto limit = request.inflation_limit) {
    require_option(*limit >= 0 && *limit <= 1,
                   "--fail-if-inflation-greater-than must be from 0 to 1.",
                   "It is a difference in score, such as 0.02.");
    require_option(
        settings.tier != Tier::kScan,
        "--fail-if-inflation-greater-than needs a score, and the scan tier fits no model.",
        "Use --tier audit.");
  }
  return settings;
}

// The largest leakage among the windows that have a say in the verdict.
double judged_inflation(const Audit& audit) {
  double inflation = -1;
  for (const Measurement& measurement : audit.measurements) {
    if (measurement.judged) inflation = std::max(inflation, measurement.gap.leakage);
  }
  return inflation;
}

}  // namespace

Report run_audit(const AuditRequest& request, const Progress::Listener& listener) {
  AuditSettings settings = settings_from(request);
  Report report{.kind = request.dry_run ? "audit-plan" : "audit"};
  report.provenance.seed = request.seed;
  with_threads(request.jobs, [&] {
    Input input = load_input(request.input, report);
    settings.split_policy = input.config.split_policy;
    settings.thresholds = input.config.thresholds;
    if (!input.data.entities && !input.data.periods && settings.tier != Tier::kScan)
      input.data.copies = find_copies(input.data);
    settings.estimator = choose_estimator(request.estimator, input.config, request.seed);
    if (request.dry_run) {
      check_ignores(input.data, {.ignore = input.config.ignore, .also_ignorable = fold_rules()});
      plan_audit(input.data, settings, report);
      return;
    }
    scan_input(input, settings.tier == Tier::kScan ? ScanPurpose::kScan : ScanPurpose::kAudit,
               report);
    if (input.data.split && !input.data.split->column && settings.tier != Tier::kScan) {
      report.add({}, {{{"Leakage in the rows of the test file",
                        "They were compared with the table, but not fitted or scored."}}});
    }
    // The folds have no use for these, and each can be a second copy of the table.
    input.data.split.reset();
    input.data.history.reset();
    input.data.earlier.reset();
    Progress progress(listener);
    audit_leakage(input.data, settings, progress, report);
    set_aside_ignored(report.findings, report.ignored);
  });
  if (request.inflation_limit && report.audit && !report.audit->measurements.empty()) {
    report.gate = {*request.inflation_limit, judged_inflation(*report.audit)};
  }
  return report;
}

}  // namespace assay
