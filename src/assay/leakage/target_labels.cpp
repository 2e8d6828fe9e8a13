#include "assay/leakage/target_labels.h"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/stats/coded.h"

namespace assay {
namespace {

constexpr size_t kFewestRowsOfAClass = 10;
constexpr size_t kMostClasses = 100;

Labels numeric_labels(const Column& target) {
  if (std::ranges::any_of(target.values(), [](double value) { return std::isinf(value); })) {
    throw Error("STRAY_TARGET_VALUE",
                fmt::format("The target {} holds an infinite value.", quote(target.name())),
                "Empty such cells, or remove their rows.");
  }
  return Labels::numeric(target.values());
}

}  // namespace

TargetLabels::TargetLabels(const Dataset& data) {
  const Target& target = data.target;
  if (target.kind == TargetKind::kNumeric) {
    labels = numeric_labels(data.table.column(target.column));
    return;
  }
  if (target.kind == TargetKind::kBinary) {
    labels = Labels::binary({target.classes.begin(), target.classes.end()});
    class_names = target.class_names;
    return;
  }
  const std::vector<size_t> sizes = Coded{target.classes, target.class_names.size()}.level_sizes();
  std::vector<size_t> largest_first(target.class_names.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::stable_sort(largest_first, std::greater(), [&](size_t code) { return sizes[code]; });
  std::vector<uint8_t> number_of(sizes.size());
  size_t joined_rows = 0;
  for (const size_t code : largest_first) {
    number_of[code] = static_cast<uint8_t>(class_names.size());
    const bool stands = sizes[code] >= kFewestRowsOfAClass && class_names.size() < kMostClasses;
    (stands ? class_names : joined_classes).push_back(target.class_names[code]);
    if (!stands) joined_rows += sizes[code];
  }
  std::vector<uint8_t> classes(target.classes.size());
  std::ranges::transform(target.classes, classes.begin(),
                         [&](int32_t code) { return number_of[code]; });
  labels = Labels::multiclass(std::move(classes),
                              class_names.size() + (joined_rows >= kFewestRowsOfAClass ? 1 : 0));
}

MetricName TargetLabels::metric() const {
  return kMetricNames.at(static_cast<size_t>(labels.metric));
}

}  // namespace assay
