#include "assay/leakage/overwrites.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/leakage/gap.h"

namespace assay {
namespace {

constexpr size_t kMostOverwritesPriced = 10;
constexpr double kMaterialOverwrite = 0.01;

void add_price(Finding& finding, const Gap& gap) {
  finding.message += fmt::format(" With the earlier values the score is {:.4f}, not {:.4f}.",
                                 gap.deployable, gap.with_forbidden);
  finding.evidence.insert(finding.evidence.end(),
                          {{"score_with_earlier_values", gap.deployable},
                           {"cost_of_overwriting", gap.leakage},
                           {"interval_of_overwriting", std::vector{gap.low, gap.high}}});
  if (gap.low > 0 && gap.leakage >= kMaterialOverwrite)
    finding.severity = std::max(finding.severity, Severity::kMedium);
}

}  // namespace

void price_overwrites(const Dataset& data, const FoldPlan& plan, std::span<const float> deployable,
                      const AuditSettings& settings, Progress& progress,
                      std::vector<Finding>& findings) {
  std::vector<Finding*> priced;
  for (Finding& finding : findings) {
    const bool is_overwrite = std::ranges::count(data.restored, finding.rule, &Restored::rule) > 0;
    if (is_overwrite && priced.size() < kMostOverwritesPriced) priced.push_back(&finding);
  }
  if (priced.empty()) return;
  const Refitter refitter(plan.folds(Window::kPooled), plan.labels(), {}, progress,
                          settings.estimator);
  refitter.run({
      .stage = "Pricing the overwritten cells",
      .count = priced.size(),
      .make =
          [&](size_t i) {
            Variant variant;
            for (const size_t index : honest_features(data)) {
              const Column& now = data.table.column(index);
              const auto then = std::ranges::find(
                  data.restored, now.name(), [](const Restored& one) { return one.column.name(); });
              const bool restores = then != data.restored.end() &&
                                    std::ranges::count(priced[i]->columns, now.name()) > 0;
              variant.columns.push_back(model_column(data, restores ? then->column : now));
            }
            return variant;
          },
      .take =
          [&](size_t i, const std::vector<float>& earlier) {
            add_price(*priced[i], measure_gap(data, refitter, deployable, earlier, settings.seed));
          },
  });
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
}

}  // namespace assay
