#include "assay/leakage/attribution.h"

#include <algorithm>

#include "assay/stats/shapley.h"

namespace assay {

Attribution attribute_leakage(const Experiment& experiment, const Gap& gap, uint64_t seed) {
  const std::span<const Column> columns = experiment.forbidden;
  const ShapleyPlan plan(columns.size(), seed);
  std::vector<double> scores(plan.coalitions().size());
  experiment.refitter.run({
      .stage = "Sharing out the leakage",
      .count = scores.size(),
      .make =
          [&](size_t index) {
            Variant variant;
            for (size_t column = 0; column < columns.size(); ++column) {
              if (plan.coalitions()[index][column]) variant.columns.push_back(columns[column]);
            }
            return variant;
          },
      .take = [&](size_t index,
                  const std::vector<float>& margins) { scores[index] = experiment.score(margins); },
  });
  const std::vector<double> values = plan.values(gap.deployable, scores, gap.with_forbidden);

  // Rounding the running total, not each share, keeps their sum equal to the printed leakage.
  Attribution attribution{.sampled_orders = plan.sampled_orders()};
  double total = 0;
  double rounded_total = 0;
  for (size_t column = 0; column < columns.size(); ++column) {
    total += values[column];
    const double share = round_score(total - rounded_total);
    rounded_total += share;
    attribution.shares.push_back({columns[column].name(), share});
  }
  std::ranges::stable_sort(attribution.shares, std::greater(), &ColumnShare::leakage);
  return attribution;
}

}  // namespace assay
