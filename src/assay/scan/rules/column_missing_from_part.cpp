#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr Rule kColumnMissing{
    .code = "COLUMN_MISSING_FROM_PART",
    .category = Category::kSplit,
    .severity = Severity::kHigh,
    .finds =
        "A feature that one part of the split lacks, leaves empty, or holds as another type. It is "
        "medium if only the held-out part has it.",
    .why = "A column that the test rows lack is often one that does not exist at prediction time.",
    .remedy = "Build every part with the same code, and drop what cannot be built for all of them.",
};

size_t count_filled(const Column& column, std::span<const Row> rows) {
  return static_cast<size_t>(
      std::ranges::count_if(rows, [&](Row row) { return !column.is_missing(row); }));
}

std::optional<Finding> compare_filling(const Split& split, size_t index, const PartPair& pair) {
  const Column& column = split.table.column(index);
  const auto is_filled = [&](Row row) { return !column.is_missing(row); };
  const bool learned = std::ranges::any_of(pair.learned_rows, is_filled);
  const bool held_out = std::ranges::any_of(pair.held_out_rows, is_filled);
  Finding finding{&kColumnMissing, Severity::kHigh, Basis::kMeasured, {column.name()}};
  if (std::ranges::binary_search(split.retyped, index)) {
    finding.message =
        fmt::format("{} is of one type in the training file and another in the test file.",
                    quote(column.name()));
    finding.evidence = pair.with_parts({});
    return finding;
  }
  if (learned == held_out) return std::nullopt;
  const std::vector<Row>& having = learned ? pair.learned_rows : pair.held_out_rows;
  const size_t filled = count_filled(column, having);
  const size_t all = pair.learned_rows.size() + pair.held_out_rows.size();
  // A column that is seldom filled can miss a small part by luck.
  const bool by_luck = log_choose(all, filled) - log_choose(having.size(), filled) <
                       surprise_needed(split.table.columns().size(), 1e-3);
  if (by_luck && !std::ranges::binary_search(split.not_in_test, index)) return std::nullopt;
  if (!learned) finding.severity = Severity::kMedium;
  finding.message = fmt::format("{} has values in {} of the {} part and in none of the {} part.",
                                quote(column.name()), count_of(filled, "row"),
                                name_of(learned ? pair.learned : pair.held_out),
                                name_of(learned ? pair.held_out : pair.learned));
  finding.evidence = pair.with_parts({{"filled_rows", filled}});
  return finding;
}

void check_column_missing_from_part(const Scan& scan, ScanResult& result) {
  if (!scan.data.split) return;
  const Split& split = *scan.data.split;
  std::vector<size_t> columns;
  // A forbidden column is expected to be missing where predictions are made.
  std::ranges::set_difference(scan.data.features, scan.data.forbidden, std::back_inserter(columns));
  for (size_t extra = scan.data.table.columns().size(); extra < split.table.columns().size();
       ++extra) {
    columns.push_back(extra);
  }
  for (const size_t column : columns) {
    for (const PartPair& pair : scan.split.pairs) {
      auto finding =
          pair.learned == Part::kTrain ? compare_filling(split, column, pair) : std::nullopt;
      if (!finding) continue;
      result.findings.push_back(std::move(*finding));
      break;
    }
  }
}

}  // namespace

const Check kColumnMissingCheck{&kColumnMissing, check_column_missing_from_part};

}  // namespace assay
