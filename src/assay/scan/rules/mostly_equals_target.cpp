#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"

namespace assay {
namespace {

constexpr Rule kMostlyTarget{
    .code = "MOSTLY_EQUALS_TARGET",
    .category = Category::kTargetLeakage,
    .severity = Severity::kHigh,
    .finds =
        "A number that equals a numeric target in four rows of five, its commonest value aside.",
    .why = "A few sentinels or corrections ruin the correlation, but not the copy.",
    .remedy = "Check when the column is filled in, and drop it if that is after the prediction.",
};

// Two columns that are mostly zero agree by nature.
std::vector<Row> rows_off_the_commonest_value(Coded outcomes) {
  const std::vector<size_t> sizes = outcomes.level_sizes();
  const auto commonest = std::ranges::max_element(sizes) - sizes.begin();
  std::vector<Row> rows;
  for (Row row = 0; row < outcomes.codes.size(); ++row) {
    if (outcomes.codes[row] != commonest) rows.push_back(row);
  }
  return rows;
}

void check_mostly_equals_target(const Scan& scan, ScanResult& result) {
  constexpr size_t kFewestTellingRows = 30;
  if (scan.data.target.kind != TargetKind::kNumeric) return;
  const std::span<const double> target = scan.target().values();
  const std::vector<Row> rows = rows_off_the_commonest_value(scan.probe.outcomes());
  if (rows.size() < kFewestTellingRows) return;
  for (const Feature* feature : scan.suspects) {
    if (feature->column->is_text() || feature->giveaway != Giveaway::kNone) continue;
    const std::span<const double> values = feature->column->values();
    size_t unequal = 0;
    for (size_t i = 0; i < rows.size() && 5 * unequal <= rows.size(); ++i) {
      unequal += values[rows[i]] != target[rows[i]] ? 1 : 0;
    }
    if (5 * unequal > rows.size()) continue;
    const size_t equal = rows.size() - unequal;
    result.findings.push_back(
        {.rule = &kMostlyTarget,
         .severity = Severity::kHigh,
         .basis = Basis::kSuspected,
         .columns = {feature->name()},
         .message = fmt::format("{} equals the target in {} of the rows.", quote(feature->name()),
                                percent(equal, rows.size())),
         .evidence = {{"equal_rows", equal}, {"rows", rows.size()}}});
  }
}

}  // namespace

const Check kMostlyTargetCheck{&kMostlyTarget, check_mostly_equals_target};

}  // namespace assay
