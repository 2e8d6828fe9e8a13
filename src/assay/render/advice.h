#pragma once

// The verdict and what to do about it, for a reader who has not met Assay's terms. Like all that a
// page says, it uses only what a saved report holds.

#include <string>
#include <string_view>
#include <vector>

#include "assay/finding/report.h"

namespace assay {

// "Do not rely on this score"
std::string_view verdict_in_plain_words(const Report& report);

// The audit's headline, or a scan's count of findings.
std::string reason_for_verdict(const Report& report);

struct NextStep {
  std::string text;
  const Finding* finding = nullptr;  // The first that calls for it, if any does.
};

// A few, the most pressing first. Never none.
std::vector<NextStep> next_steps_for(const Report& report);

// Null if the finding accuses no suspect.
const Suspect* suspect_behind(const Finding& finding, const Report& report);

// Without the lines for the config, which are given once for all suspects.
std::string_view remedy_without_lines(const Finding& finding);

struct LineToPaste {
  std::string_view when;
  std::string yaml;
};

std::vector<LineToPaste> lines_to_paste(const Report& report);

}  // namespace assay
