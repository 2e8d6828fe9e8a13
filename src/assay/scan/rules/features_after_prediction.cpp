#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/scan/scan.h"
#include "assay/table/time_axis.h"

namespace assay {

constexpr Rule kFeaturesAfterPrediction{
    .code = "FEATURES_AFTER_PREDICTION",
    .category = Category::kTime,
    .severity = Severity::kCritical,
    .finds = "Rows whose available_features_until is later than their prediction time.",
    .why = "Their features hold information that did not exist when the prediction was due.",
    .remedy = "Rebuild the features as of each row's prediction time.",
};

ScanResult scan_dataset(const Dataset& data) {
  if (!data.available_until) return {};
  const Column until = as_time_axis(data.table.column(*data.available_until));
  const std::string what = fmt::format("Whether {} is after the prediction", quote(until.name()));
  if (!data.periods) return {.findings = {}, .not_checked = {{what, "There is no time column."}}};
  const Column& time = data.periods->axis;
  if ((until.type() == ColumnType::kTime) != (time.type() == ColumnType::kTime)) {
    return {.findings = {},
            .not_checked = {{what, "One column holds dates and the other plain numbers."}}};
  }
  size_t late = 0;
  size_t first = 0;
  for (size_t row = 0; row < time.size(); ++row) {
    if (until.values()[row] > time.values()[row] && late++ == 0) first = row;
  }
  if (late == 0) return {};
  return {.findings = {{.rule = &kFeaturesAfterPrediction,
                        .severity = Severity::kCritical,
                        .basis = Basis::kProved,
                        .columns = {until.name()},
                        .message =
                            fmt::format("{} is later than {} in {}, such as {} against {}.",
                                        quote(until.name()), quote(time.name()),
                                        count_of(late, "row"), until.text(first), time.text(first)),
                        .evidence = {{"rows", late}}}},
          .not_checked = {}};
}

}  // namespace assay
