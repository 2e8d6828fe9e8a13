#pragma once

// The page of a scan, an audit or code, part by part. Each reads only what a saved report holds, so
// that the page of a run and that of its JSON are the same bytes.

#include <string>

#include "assay/finding/report.h"
#include "assay/render/html/page.h"
#include "assay/render/html/parts.h"

namespace assay::html {

Markup opening_of(const Report& report);

Section score_section(const Audit& audit, const Report& report);
Section causes_section(const Audit& audit, const Report& report);
Section null_section(const Audit& audit);
Section folds_section(const Audit& audit, const DataSummary& data);
Section findings_section(const Report& report);
Section lines_section(const Report& report);
Section ignored_section(const Report& report);
Section not_checked_section(const Report& report);
Section columns_section(const Report& report);
Section data_section(const Report& report);
Section evaluations_section(const CodeSummary& code);

// The offending line of a finding in code, and the lines related to it.
Markup code_lines_of(const Finding& finding);

constexpr const char* kNotCheckedId = "not-checked";
constexpr const char* kLinesId = "config";

// An axis of leakage reaches at least this far, so that noise does not fill the chart.
constexpr double kLeastLeakageAxis = 0.05;

// Of one of the report's findings.
std::string id_of(const Finding& finding, const Report& report);

// What a model scores that knows nothing.
inline double score_of_chance(const MetricName& metric) { return metric.key == "r2" ? 0 : 0.5; }

}  // namespace assay::html
