#pragma once

// Lines for the config's `contract` that answer for suspects. Each keeps what is declared already.

#include <span>
#include <string>

#include "assay/finding/report.h"

namespace assay {

std::string line_to_accept(std::span<const std::string> columns, const DataSummary& data);

// The reasons are left empty, so that it does not load until they are given. A proof cannot be
// dismissed, and the line is empty if all are proofs.
std::string line_to_dismiss(std::span<const Suspect> suspects, const DataSummary& data);

}  // namespace assay
