#include "assay/scan/facts/recoding.h"

#include <algorithm>
#include <map>

#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr double kUnseen = std::numeric_limits<double>::quiet_NaN();
constexpr double kEmptyAsValue = std::numeric_limits<double>::lowest();

// For each of the target's values, the one value that the column has in its rows. Nothing if there
// are two, which in an unrelated column shows within a few rows.
std::optional<std::vector<double>> value_by_outcome(const Column& column, Coded outcomes,
                                                    bool empty_is_value) {
  std::vector<double> values(outcomes.count, kUnseen);
  for (size_t row = 0; row < column.size(); ++row) {
    double value = column.is_text() ? column.codes()[row] : column.values()[row];
    if (column.is_missing(row)) {
      if (!empty_is_value) continue;
      value = kEmptyAsValue;
    }
    double& known = values[outcomes.level(row)];
    if (std::isnan(known)) known = value;
    if (known != value) return std::nullopt;
  }
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.size() < 2) return std::nullopt;
  return values;
}

size_t count_different(std::vector<double> values) {
  std::ranges::sort(values);
  return static_cast<size_t>(std::ranges::unique(values).begin() - values.begin());
}

// Of the orders of the target, the share that would fit the column as well. A relabelling also fits
// when two values with equally many rows change places; a monotone function only when reversed.
double surprise_of_fit(const TargetProbe& probe, const Column& column, Coded outcomes,
                       bool empty_is_value, bool monotone) {
  std::vector<size_t> sizes(outcomes.count);
  const std::span<const Row> rows = probe.independent_rows();
  for (size_t i = 0; i < (rows.empty() ? column.size() : rows.size()); ++i) {
    const size_t row = rows.empty() ? i : rows[i];
    if (empty_is_value || !column.is_missing(row)) ++sizes[outcomes.level(row)];
  }
  if (monotone) return log_orderings(sizes) - log_factorial(2);
  std::map<size_t, size_t> values_of_size;
  for (const size_t size : sizes) values_of_size[size] += size > 0 ? 1 : 0;
  double surprise = log_orderings(sizes);
  for (const auto& [size, values] : values_of_size) surprise -= log_factorial(values);
  return surprise;
}

std::string_view name_relation(const Column& column, const Column& target,
                               std::string_view otherwise) {
  if (column.is_text() != target.is_text()) return otherwise;
  bool same = !column.is_text() || std::ranges::equal(column.levels(), target.levels());
  bool minus = !column.is_text();
  bool complement = !column.is_text();
  for (size_t row = 0; row < column.size() && (same || minus || complement); ++row) {
    if (column.is_missing(row)) continue;
    if (column.is_text()) {
      same = column.codes()[row] == target.codes()[row];
      continue;
    }
    same = same && column.values()[row] == target.values()[row];
    minus = minus && column.values()[row] == -target.values()[row];
    complement = complement && column.values()[row] == 1 - target.values()[row];
  }
  if (same) return "copy";
  return minus || complement ? "negation" : otherwise;
}

bool runs_one_way(std::span<const double> values) {
  return std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater());
}

// Everything that grows with time is a monotone function of a running total.
bool only_grows_alike(const Dataset& data, const Column& column, const ColumnFacts& facts) {
  const std::span<const double> target = data.table.column(data.target.column).values();
  if (facts.identifier || column.type() == ColumnType::kTime) return true;
  if (std::abs(linear_correlation(column.values(), target)) > 1 - 1e-9) return false;
  if (runs_one_way(target)) return true;
  if (!data.periods) return false;
  if (std::ranges::count(data.periods->order.codes, Column::kMissingCode) > 0) return false;
  const auto by_period =
      value_by_outcome(data.table.column(data.target.column), coded(data.periods->order), false);
  return by_period && runs_one_way(*by_period);
}

std::optional<Recoding> recoding_of(const Dataset& data, const TargetProbe& probe, Coded outcomes,
                                    const Column& column, const ColumnFacts& facts) {
  const Column& target = data.table.column(data.target.column);
  const bool numeric = data.target.kind == TargetKind::kNumeric;
  for (const bool empty_is_value : {false, true}) {
    if (empty_is_value && facts.missing == 0) break;
    const auto values = value_by_outcome(column, outcomes, empty_is_value);
    if (!values) continue;
    const size_t different = count_different(*values);
    // Rounding merges a few neighbours.
    const bool monotone = numeric && !column.is_text() && !empty_is_value &&
                          runs_one_way(*values) && 10 * different >= 9 * values->size();
    if (!monotone && different < values->size()) continue;
    const std::string_view relation =
        empty_is_value ? "recoding"
                       : name_relation(column, target, monotone ? "monotone function" : "recoding");
    if (relation == "monotone function" && only_grows_alike(data, column, facts)) break;
    const double surprise = surprise_of_fit(probe, column, outcomes, empty_is_value, monotone);
    // Any two columns whose values all differ relabel each other.
    if (relation == "recoding" && 2 * values->size() > facts.filled + facts.missing) break;
    return Recoding{relation, empty_is_value ? column.size() : facts.filled, surprise};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Recoding> find_recoding(const Dataset& data, const TargetProbe& probe,
                                      const Column& column, const ColumnFacts& facts,
                                      const TargetLink& link) {
  const bool numeric = data.target.kind == TargetKind::kNumeric;
  // A numeric target's values seldom repeat, so a mismatch would not show early.
  constexpr size_t kRowsThatAreCheap = 200;
  if (numeric && link.strongest().strength < 0.9 && probe.outcomes().count > kRowsThatAreCheap) {
    return std::nullopt;
  }
  if (auto recoding = recoding_of(data, probe, probe.outcomes(), column, facts)) return recoding;
  // --positive can have merged the values of the target's column, of which this may be a copy.
  if (probe.merged_values().count == 0) return std::nullopt;
  return recoding_of(data, probe, probe.merged_values(), column, facts);
}

}  // namespace assay
