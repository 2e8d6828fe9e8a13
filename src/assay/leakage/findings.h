#pragma once

// The audit's rules, and the words for what it measured.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/contract/dataset.h"
#include "assay/finding/report.h"
#include "assay/leakage/ladder.h"

namespace assay {

std::span<const Rule> leakage_rules();
// Those about laxer folds than the audit's. A user whose own folds are as strict may ignore them.
std::span<const Rule* const> fold_rules();

// The answer in plain words, given the window's own verdict.
std::string explain_leakage(const Measurement& measurement, Verdict verdict, const Audit& audit);

Finding leakage_finding(const Measurement& measurement, const Rung& rung, const Audit& audit);
// Of what laxer folds would have added: shared entities, and labels not yet known.
std::vector<Finding> fold_findings(const Dataset& data, const Audit& audit);
std::vector<Finding> unused_leak_findings(const Audit& audit,
                                          std::span<const ColumnRecord> columns);
Finding no_headroom_finding(double score, const MetricName& metric);
Finding unstable_verdict_finding(std::span<const Verdict> verdicts, Severity severity);
Finding too_little_data_finding(std::string_view shortfall);

}  // namespace assay
