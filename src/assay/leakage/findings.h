#pragma once

// The audit's rules, and the words for what it measured.

#include <span>
#include <string>
#include <string_view>

#include "assay/contract/dataset.h"
#include "assay/finding/audit.h"
#include "assay/leakage/ladder.h"

namespace assay {

std::span<const Rule> leakage_rules();

// The answer in plain words, given the window's own verdict.
std::string explain_leakage(const Measurement& measurement, Verdict verdict);

Finding leakage_finding(const Measurement& measurement, const Rung& rung);
// `gap` is from plain forward folds down to those that keep entities apart.
Finding memorised_entities_finding(const Dataset& data, const Gap& gap);
Finding no_headroom_finding(double deployable);
Finding unstable_verdict_finding(std::span<const Verdict> verdicts, Severity severity);
Finding too_little_data_finding(std::string_view shortfall);

}  // namespace assay
