#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/checks.h"
#include "assay/table/time_axis.h"

namespace assay {
namespace {

constexpr Rule kFeaturesAfterPrediction{
    .code = "FEATURES_AFTER_PREDICTION",
    .category = Category::kTime,
    .severity = Severity::kCritical,
    .finds = "Rows whose available_features_until is later than their prediction time.",
    .why = "Their features hold information that did not exist when the prediction was due.",
    .remedy = "Rebuild the features as of each row's prediction time.",
};

void check_features_after_prediction(const Scan& scan, ScanResult& result) {
  const Dataset& data = scan.data;
  if (!data.available_until) return;
  const Column& declared = data.table.column(*data.available_until);
  const std::string what =
      fmt::format("Whether {} is after the prediction", quote(declared.name()));
  const auto give_up = [&](std::string reason) {
    result.not_checked.push_back({what, std::move(reason)});
    result.complete = false;
  };
  const Column until = as_time_axis(declared);
  if (!data.periods) {
    give_up("There is no time column.");
    return;
  }
  const Column& time = data.periods->axis;
  if ((until.type() == ColumnType::kTime) != (time.type() == ColumnType::kTime)) {
    give_up("One column holds dates and the other plain numbers.");
    return;
  }
  if (!std::ranges::equal(until.rank_labels(), time.rank_labels())) {
    give_up("The numbers are too long to compare between two columns.");
    return;
  }
  size_t late = 0;
  size_t first = 0;
  size_t empty = 0;
  for (size_t row = 0; row < time.size(); ++row) {
    if (until.is_missing(row) || time.is_missing(row)) ++empty;
    if (until.values()[row] > time.values()[row] && late++ == 0) first = row;
  }
  if (empty == time.size()) {
    give_up("No row has both times.");
  } else if (empty > 0) {
    result.not_checked.push_back({fmt::format("{} in {}", what, count_of(empty, "row")),
                                  "One of the two times is empty there."});
  }
  if (late == 0) return;
  result.findings.push_back(
      {.rule = &kFeaturesAfterPrediction,
       .severity = Severity::kCritical,
       .basis = Basis::kProved,
       .columns = {until.name()},
       .message = fmt::format("{} is later than {} in {}, such as {} against {}.",
                              quote(until.name()), quote(time.name()), count_of(late, "row"),
                              until.text(first), time.text(first)),
       .evidence = {{"rows", late}}});
}

}  // namespace

const Check kFeaturesAfterPredictionCheck{&kFeaturesAfterPrediction,
                                          check_features_after_prediction};

}  // namespace assay
