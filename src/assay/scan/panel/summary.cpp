#include "assay/scan/panel/summary.h"

#include <array>

namespace assay {
namespace {

double median_of_rows(const Series& source, Timeline rows) {
  std::vector<double> cells = source.filled_cells(rows);
  if (cells.empty()) return kNoValue;
  const auto middle = cells.begin() + std::ssize(cells) / 2;
  std::ranges::nth_element(cells, middle);
  return cells.size() % 2 == 1 ? *middle : (*middle + *std::max_element(cells.begin(), middle)) / 2;
}

}  // namespace

std::string_view name_of(Statistic statistic) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"mean", "sum", "maximum", "minimum", "last value", "median", "standard deviation",
       "standard deviation", "variance", "range", "count"});
  return kNames.at(static_cast<size_t>(statistic));
}

Estimate Summary::get(Statistic statistic, Timeline rows) const {
  const auto n = static_cast<double>(count_);
  if (statistic == Statistic::kCount) return {n};
  if (count_ == 0) return {};
  const double error = source_->error(std::max(-least_, greatest_));
  // Roundings are independent, so their sum stays well within the worst case.
  const auto summed_error = [&] { return error * std::min(n, 3 * std::sqrt(n)); };
  const auto deviation = [&](double degrees) {
    return std::sqrt(std::max(0.0, squares_ - sum_ * sum_ / n) / degrees);
  };
  switch (statistic) {
    case Statistic::kMean:
      return {first_ + sum_ / n, summed_error() / n};
    case Statistic::kSum:
      return {first_ * n + sum_, summed_error()};
    case Statistic::kMax:
      return {greatest_};
    case Statistic::kMin:
      return {least_};
    case Statistic::kLast:
      return {last_};
    case Statistic::kMedian:
      return {median_of_rows(*source_, rows), error};
    case Statistic::kStd:
      return {deviation(n - 1), 1.5 * error};
    case Statistic::kPopulationStd:
      return {deviation(n), error};
    case Statistic::kVariance:
      return {deviation(n - 1) * deviation(n - 1), 3 * error * (deviation(n - 1) + error)};
    default:
      return {greatest_ - least_, 2 * error};
  }
}

}  // namespace assay
