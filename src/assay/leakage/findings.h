#pragma once

// The audit's rules, and the words for what it measured.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/contract/dataset.h"
#include "assay/finding/audit.h"
#include "assay/leakage/ladder.h"

namespace assay {

std::span<const Rule> leakage_rules();

// The answer in plain words, given the window's own verdict.
std::string explain_leakage(const Measurement& measurement, Verdict verdict, const Audit& audit);

Finding leakage_finding(const Measurement& measurement, const Rung& rung, const Audit& audit);
// Of what laxer folds would have added: shared entities, and labels not yet known.
std::vector<Finding> fold_findings(const Dataset& data, const Audit& audit);
Finding no_headroom_finding(double score, const MetricName& metric);
Finding unstable_verdict_finding(std::span<const Verdict> verdicts, Severity severity);
Finding too_little_data_finding(std::string_view shortfall);

}  // namespace assay
