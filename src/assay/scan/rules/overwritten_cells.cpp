#include <algorithm>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/panel/change_test.h"
#include "assay/scan/panel/panel.h"
#include "assay/scan/wording.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr Rule kOverwrittenCells{
    .code = "OVERWRITTEN_CELLS",
    .category = Category::kTime,
    .severity = Severity::kCritical,
    .finds =
        "Cells that differ from an earlier extract (--earlier) for the same entity and time. It is "
        "proved if the changes track the target, medium if they may, and otherwise low.",
    .why = "The table holds what was written later, and a model in use will see the first version.",
    .remedy = "Build the column from snapshots, as it stood at each prediction time.",
};

// For each of `rows` of the history, its row in the table, if it was not dropped.
std::vector<Row> rows_in_table(const Dataset& data, std::span<const Row> rows) {
  const Table& history = history_of(data);
  if (history.rows() == data.table.rows()) return {rows.begin(), rows.end()};
  const MatchedRows kept = match_rows(data, history, data.table);
  std::vector<Row> in_table(history.rows(), ChangeTest::kNoRow);
  for (size_t i = 0; i < kept.now.size(); ++i) in_table[kept.now[i]] = kept.then[i];
  std::vector<Row> found(rows.size());
  std::ranges::transform(rows, found.begin(), [&](Row row) { return in_table[row]; });
  return found;
}

Finding overwritten_finding(const std::string& name, size_t changed, size_t rows,
                            Severity severity) {
  const bool tracks = severity == Severity::kCritical;
  const char* doubt =
      severity == Severity::kMedium ? "may track the target" : "are not shown to track the target";
  return {.rule = &kOverwrittenCells,
          .severity = severity,
          .basis = tracks ? Basis::kProved : Basis::kSuspected,
          .columns = {name},
          .message = fmt::format(
              "{} differs from the earlier extract in {} of {} ({}), and the changes {}.",
              quote(name), with_commas(changed), count_of(rows, "row"), percent(changed, rows),
              tracks ? "track the target" : doubt),
          .evidence = {{"changed_rows", changed}, {"rows", rows}, {"tracks_target", tracks}}};
}

Severity severity_of_changes(double surprise, double needed_for_a_proof) {
  if (surprise >= needed_for_a_proof) return Severity::kCritical;
  return surprise >= ChangeTest::kDoubt ? Severity::kMedium : Severity::kLow;
}

// `in_table` has the table's row for each pair of cells.
Column with_earlier_values(const Column& now, const Column& then, const CellPairs& cells,
                           const MatchedRows& rows, std::span<const Row> in_table) {
  std::vector<double> values(now.values().begin(), now.values().end());
  std::vector<std::string> texts(now.codes().size());
  for (size_t row = 0; row < texts.size(); ++row) texts[row] = now.text(row);
  for (size_t at = 0; at < in_table.size(); ++at) {
    if (!cells.changed(at) || in_table[at] == ChangeTest::kNoRow) continue;
    if (now.is_text()) {
      texts[in_table[at]] = then.text(rows.then[at]);
    } else {
      values[in_table[at]] = cells.then[at];
    }
  }
  return now.is_text() ? text_column(now.name(), texts)
                       : Column(now.name(), now.type(), std::move(values));
}

void compare_extracts(const Scan& scan, const Table& earlier, const MatchedRows& rows,
                      ScanResult& result) {
  const Table& now = history_of(scan.data);
  const std::vector<Row> in_table = rows_in_table(scan.data, rows.now);
  const ChangeTest test(scan.data, in_table);
  const double needed = surprise_needed(scan.suspects.size(), 1e-3);
  struct Outcome {
    bool is_absent = false;
    bool is_retyped = false;
    std::optional<Finding> finding{};
    std::optional<Column> restored{};
  };
  std::vector<Outcome> outcomes(scan.suspects.size());
  parallel_for(outcomes.size(), [&](size_t i) {
    const Column& column = now.column(scan.suspects[i]->index);
    const std::optional<size_t> other = earlier.find(column.name());
    const auto cells = other ? pair_cells(column, earlier.column(*other), rows) : std::nullopt;
    outcomes[i] = {!other, other && !cells};
    if (!cells) return;
    size_t changed = 0;
    for (size_t at = 0; at < rows.now.size(); ++at)
      changed += static_cast<size_t>(cells->changed(at));
    if (changed == 0) return;
    outcomes[i].finding = overwritten_finding(column.name(), changed, rows.now.size(),
                                              severity_of_changes(test.surprise(*cells), needed));
    if (scan.settings.purpose == ScanPurpose::kScan) return;
    outcomes[i].restored = with_earlier_values(scan.data.table.column(scan.suspects[i]->index),
                                               earlier.column(*other), *cells, rows, in_table);
  });

  std::vector<std::string> absent;
  std::vector<std::string> retyped;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i].is_absent) absent.push_back(scan.suspects[i]->name());
    if (outcomes[i].is_retyped) retyped.push_back(scan.suspects[i]->name());
    if (auto& finding = outcomes[i].finding) result.findings.push_back(std::move(*finding));
    if (auto& restored = outcomes[i].restored)
      result.restored.push_back({&kOverwrittenCells, std::move(*restored)});
  }
  const auto skip = [&](const std::vector<std::string>& names, std::string reason) {
    if (names.empty()) return;
    result.not_checked.push_back(
        {"Overwritten cells in " + quote_all(names, 3), std::move(reason)});
  };
  skip(absent, "The earlier extract has no such column.");
  skip(retyped, "The two extracts hold different kinds of value there.");
  if (!retyped.empty() || (!absent.empty() && absent.size() == outcomes.size())) {
    result.complete = false;
  }
}

void check_overwritten_cells(const Scan& scan, ScanResult& result) {
  if (!scan.data.earlier) return;
  const Table& earlier = *scan.data.earlier;
  const MatchedRows rows = match_rows(scan.data, history_of(scan.data), earlier);
  if (rows.now.empty()) {
    result.not_checked.push_back({"Overwritten cells", rows.problem});
    result.complete = false;
    return;
  }
  const size_t shared = rows.now.size() + rows.ambiguous;
  if (rows.ambiguous > 0) {
    result.not_checked.push_back({"Overwritten cells in " + count_of(rows.ambiguous, "row"),
                                  "Their entity and time repeat, so they cannot be paired."});
    result.complete = false;
  } else if (2 * shared < earlier.rows()) {
    result.not_checked.push_back({fmt::format("Overwritten cells in {} of the earlier extract",
                                              count_of(earlier.rows() - shared, "row")),
                                  "The table has no row with their entity and time."});
  }
  compare_extracts(scan, earlier, rows, result);
}

}  // namespace

const Check kOverwrittenCellsCheck{&kOverwrittenCells, check_overwritten_cells};

}  // namespace assay
