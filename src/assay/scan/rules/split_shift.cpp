#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"
#include "assay/stats/chance.h"
#include "assay/stats/shift.h"

namespace assay {
namespace {

constexpr Rule kSplitShift{
    .code = "SPLIT_SHIFT",
    .category = Category::kSplit,
    .severity = Severity::kMedium,
    .finds =
        "A feature or target whose distribution differs strongly between training and held-out "
        "rows: a population stability index of 0.25, beyond chance.",
    .why = "The parts may have been built in different ways, and the score then describes neither.",
    .remedy = "Find out whether the difference is in the world or in the pipeline.",
};

constexpr size_t kShiftBins = 10;
constexpr size_t kShiftRowsAPart = 5000;
constexpr double kStrongShift = 0.25;

// Each common category is a bin, and the rare ones share one.
std::vector<int32_t> category_bins(Coded column) {
  const std::vector<size_t> sizes = column.level_sizes();
  std::vector<int32_t> bins(column.codes.begin(), column.codes.end());
  for (int32_t& bin : bins) {
    if (bin >= 0 && 50 * sizes[bin] < bins.size()) bin = static_cast<int32_t>(column.count);
  }
  return bins;
}

Shift shift_of(const Column& column, std::span<const Row> rows, size_t learned) {
  const Column cells = column.take(rows);
  const Distinct values = distinct_values(cells);
  const std::span<const int32_t> codes = values.codes;
  // A column that one side lacks has a rule of its own.
  if (std::ranges::max(codes.first(learned)) < 0 || std::ranges::max(codes.subspan(learned)) < 0) {
    return {};
  }
  if (values.count() <= kShiftBins) return population_shift(coded(values), learned);
  if (cells.is_text())
    return population_shift({category_bins(coded(values)), values.count() + 1}, learned);
  return population_shift({quantile_bins(coded(values), kShiftBins), kShiftBins}, learned);
}

std::vector<size_t> columns_that_should_not_shift(const Scan& scan, const PartPair& pair) {
  std::vector<size_t> columns = scan.split.compared;
  std::erase_if(columns, [&](size_t index) {
    const Column& column = scan.data.table.column(index);
    const bool is_time = column.type() == ColumnType::kTime || column.name() == pair.time;
    return (is_time && pair.is_meant_to_follow_time()) ||
           std::ranges::binary_search(scan.data.forbidden, index);
  });
  columns.push_back(scan.data.target.column);
  return columns;
}

void check_split_shift(const Scan& scan, ScanResult& result) {
  const Table& table = all_rows(scan.data);
  std::vector<std::pair<double, Finding>> found;
  std::set<size_t> reported;
  for (const PartPair& pair : scan.split.pairs) {
    if (pair.learned != Part::kTrain) continue;
    std::vector<Row> rows = sample_of(pair.learned_rows, kShiftRowsAPart, scan.settings.seed);
    const size_t learned = rows.size();
    std::ranges::copy(sample_of(pair.held_out_rows, kShiftRowsAPart, scan.settings.seed),
                      std::back_inserter(rows));
    const std::vector<size_t> columns = columns_that_should_not_shift(scan, pair);
    std::vector<Shift> shifts(columns.size());
    parallel_for(columns.size(),
                 [&](size_t i) { shifts[i] = shift_of(table.column(columns[i]), rows, learned); });
    for (size_t i = 0; i < columns.size(); ++i) {
      if (shifts[i].psi < kStrongShift ||
          shifts[i].surprise < surprise_needed(columns.size(), 1e-3) ||
          !reported.insert(columns[i]).second) {
        continue;
      }
      const std::string& name = table.column(columns[i]).name();
      const double psi = round_evidence(shifts[i].psi);
      found.emplace_back(
          psi, Finding{&kSplitShift,
                       Severity::kMedium,
                       Basis::kMeasured,
                       {name},
                       fmt::format("{} shifts between the training and {} parts (PSI {:.2f}).",
                                   quote(name), name_of(pair.held_out), psi),
                       pair.with_parts({{"psi", psi}})});
    }
  }
  std::ranges::stable_sort(found, std::greater(), [](const auto& one) { return one.first; });
  for (auto& one : found) result.findings.push_back(std::move(one.second));
}

}  // namespace

const Check kSplitShiftCheck{&kSplitShift, check_split_shift};

}  // namespace assay
