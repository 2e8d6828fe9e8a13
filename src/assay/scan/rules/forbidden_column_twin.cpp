#include <fmt/core.h>

#include "assay/base/random.h"
#include "assay/base/text.h"
#include "assay/scan/checks.h"

namespace assay {
namespace {

constexpr Rule kForbiddenTwin{
    .code = "FORBIDDEN_COLUMN_TWIN",
    .category = Category::kTargetLeakage,
    .severity = Severity::kHigh,
    .finds = "A feature that is a forbidden column rescaled, reversed or relabelled.",
    .why = "Dropping the forbidden column then changes nothing, so its leak measures as zero.",
    .remedy = "Forbid both if the value comes after the prediction, and neither if it does not.",
};

// -1, 0 or 1 as the first row's cell is below, at or above the second's; 2 if they only differ.
int compare_cells(const Column& column, Row a, Row b, bool ordered) {
  if (column.same_cell(a, b)) return 0;
  if (!ordered || column.is_text() || column.is_missing(a) || column.is_missing(b)) return 2;
  return column.values()[a] < column.values()[b] ? -1 : 1;
}

// Each row is compared with a random other, in both columns. Unrelated ones soon disagree.
bool are_twins(const Column& first, const Column& second, uint64_t seed) {
  constexpr size_t kTellingPairs = 30;
  const bool ordered = !first.is_text() && !second.is_text();
  const auto rows = static_cast<uint32_t>(first.size());
  Random random(seed, "twins");
  int direction = 0;
  size_t alike = 0;
  size_t unlike = 0;
  for (Row row = 0; row < rows; ++row) {
    const Row other = random.below(rows);
    const int in_first = compare_cells(first, row, other, ordered);
    const int in_second = compare_cells(second, row, other, ordered);
    if (std::abs(in_first) != std::abs(in_second)) return false;
    ++(in_first == 0 ? alike : unlike);
    if (std::abs(in_first) != 1) continue;
    if (direction == -in_first * in_second) return false;
    direction = in_first * in_second;
  }
  // Without an order, any two columns whose values never repeat would agree.
  return unlike >= kTellingPairs && (ordered || alike >= kTellingPairs);
}

void check_forbidden_twin(const Scan& scan, ScanResult& result) {
  for (const Feature& feature : scan.features) {
    if (feature.forbidden || !feature.facts.varies) continue;
    for (const size_t index : scan.data.forbidden) {
      const Column& forbidden = scan.data.table.column(index);
      if (!are_twins(*feature.column, forbidden, scan.settings.seed)) continue;
      result.findings.push_back(
          {.rule = &kForbiddenTwin,
           .severity = Severity::kHigh,
           .basis = Basis::kSuspected,
           .columns = {feature.name()},
           .message = fmt::format("{} holds the same information as the forbidden {}.",
                                  quote(feature.name()), quote(forbidden.name())),
           .evidence = {{"forbidden", forbidden.name()}}});
      break;
    }
  }
}

}  // namespace

const Check kForbiddenTwinCheck{&kForbiddenTwin, check_forbidden_twin};

}  // namespace assay
