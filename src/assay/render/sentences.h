#pragma once

// The words that the terminal, Markdown and HTML reports share.

#include <string>
#include <utility>
#include <vector>

#include "assay/finding/profile.h"
#include "assay/finding/report.h"

namespace assay {

// "Findings: 1 critical, 2 low. Risk score 36."
std::string count_findings(const Report& report);
std::string describe_data(const DataSummary& data);
std::string describe_code(const CodeSummary& code);
// A line of code as it is shown: without its indent or tabs, and cut short if it is very long.
std::string excerpt_of(const Location& location);
// "train.py:12: ", or nothing for a finding about a table.
std::string place_before(const Finding& finding);
std::string describe_cost(const Suspect& suspect, const MetricName& metric);
std::string describe_gate(const InflationGate& gate);
std::string describe_ignored(const Ignored& entry);
std::string describe_not_checked(const NotChecked& entry);
// The hashes, the seed and the rest that it takes to repeat a run, each with its name.
std::vector<std::pair<std::string, std::string>> provenance_entries(const Report& report);

std::string describe_table(const Profile& profile);
// Its role, range and samples.
std::string describe_values(const ColumnProfile& column);

}  // namespace assay
