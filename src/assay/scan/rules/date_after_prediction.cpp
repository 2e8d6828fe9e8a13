#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/scan/wording.h"
#include "assay/table/strays.h"
#include "assay/table/time_axis.h"

namespace assay {
namespace {

constexpr Rule kLaterDate{
    .code = "DATE_AFTER_PREDICTION",
    .category = Category::kTime,
    .severity = Severity::kMedium,
    .finds =
        "A date column with values after the row's prediction time. It is high if the delay also "
        "tracks the target.",
    .why =
        "What happened later was not known at the time. A due date or a booked arrival is, so this "
        "is never proof.",
    .remedy = "Keep the column only if the date is fixed in advance.",
};

constexpr double kStrengthOfATrackingDate = 0.3;

std::optional<Column> as_dates(const Feature& feature) {
  if (feature.column->type() == ColumnType::kTime) return *feature.column;
  if (auto mended = without_strays(*feature.column);
      mended && mended->type() == ColumnType::kTime) {
    return mended;
  }
  // 20240131 is a date wherever it stands, but 202401 could be a price.
  const ColumnFacts& facts = feature.facts;
  const bool may_be_compact =
      facts.least >= 1900'01'01 || (facts.least >= 1900'01 && facts.name.has("date,month,period"));
  if (feature.column->type() != ColumnType::kInteger || facts.filled == 0 || !may_be_compact ||
      facts.greatest > 2200'12'31) {
    return std::nullopt;
  }
  Column axis = as_time_axis(*feature.column);
  return axis.type() == ColumnType::kTime ? std::optional(std::move(axis)) : std::nullopt;
}

// A prediction dated to the day may have been made at any hour of it.
double shortest_delay(const Periods& periods) {
  const bool whole_days = std::ranges::all_of(periods.order.first_rows, [&](Row row) {
    return std::fmod(periods.axis.values()[row], kSecondsPerDay) == 0;
  });
  return whole_days ? kSecondsPerDay : 1e-6;
}

std::optional<Finding> examine_delay(const Scan& scan, const Column& dates,
                                     const Periods& periods) {
  std::vector<double> delays(dates.size());
  std::ranges::transform(dates.values(), periods.axis.values(), delays.begin(), std::minus());
  const double shortest = shortest_delay(periods);
  const auto later = static_cast<size_t>(
      std::ranges::count_if(delays, [&](double delay) { return delay >= shortest; }));
  if (later == 0) return std::nullopt;
  const std::string said =
      fmt::format("{} is later than {} in {} ({})", quote(dates.name()), quote(periods.axis.name()),
                  count_of(later, "row"), percent(later, dates.size()));
  // How long ago an earlier date was may tell the target honestly.
  for (double& delay : delays) {
    if (delay < shortest) delay = 0;
  }
  const TargetLink link = scan.probe.link(Column("", ColumnType::kReal, std::move(delays)));
  Finding finding{&kLaterDate, Severity::kMedium, Basis::kSuspected, {dates.name()}, said + "."};
  if (link.strongest().strength >= kStrengthOfATrackingDate) {
    finding = association_finding(
        kLaterDate, dates.name(), link.strongest(),
        fmt::format("{}, and tracks the target ({}).", said, describe(link.strongest())));
    finding.severity = Severity::kHigh;
  }
  finding.evidence.emplace_back("later_rows", later);
  return finding;
}

void check_date_after_prediction(const Scan& scan, ScanResult& result) {
  const std::optional<Periods>& periods = scan.data.periods;
  std::vector<std::string> not_compared;
  for (const Feature* feature : scan.suspects) {
    const std::optional<Column> dates = as_dates(*feature);
    if (!dates) continue;
    if (!periods || periods->axis.type() != ColumnType::kTime) {
      not_compared.push_back(feature->name());
    } else if (auto finding = examine_delay(scan, *dates, *periods)) {
      result.findings.push_back(std::move(*finding));
    }
  }
  if (not_compared.empty()) return;
  result.not_checked.push_back(
      {fmt::format("Dates after the prediction in {}", quote_all(not_compared, 3)),
       periods ? "The time column holds plain numbers."
               : "No time column was named (--time-column)."});
}

}  // namespace

const Check kLaterDateCheck{&kLaterDate, check_date_after_prediction};

}  // namespace assay
