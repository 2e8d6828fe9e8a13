#pragma once

// Words and numbers that several rules use. No cell of a feature goes into a finding.

#include <string>

#include "assay/finding/finding.h"
#include "assay/stats/association.h"

namespace assay {

// To the four decimals that a report gives.
double round_evidence(double number);
double share_of(size_t part, size_t whole);

// "12%", or "0.3%" where whole numbers would mislead.
std::string percent(size_t part, size_t whole);

// "AUC 0.993".
std::string describe(const Association& association);

// A suspicion about one column, with the association as its evidence.
Finding association_finding(const Rule& rule, const std::string& column,
                            const Association& association, std::string message);

}  // namespace assay
