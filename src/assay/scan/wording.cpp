#include "assay/scan/wording.h"

#include <cmath>
#include <map>

#include <fmt/core.h>

#include "assay/stats/rounding.h"

namespace assay {

double round_evidence(double number) { return round_to(number, 1e4); }

double share_of(size_t part, size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string percent(size_t part, size_t whole) {
  const double share = 100 * share_of(part, whole);
  if (part > 0 && share < 0.1) return "under 0.1%";
  if (part < whole && share > 99.9) return "over 99.9%";
  return fmt::format("{:.{}f}%", share, share < 10 || (share > 99 && part < whole) ? 1 : 0);
}

std::string describe(const Association& association) {
  static const std::map<std::string_view, std::string_view> names = {
      {"roc_auc", "AUC"},
      {"spearman", "rank correlation"},
      {"pearson", "correlation"},
      {"balanced_accuracy", "balanced accuracy out of sample"},
      {"r_squared", "R-squared out of sample"}};
  return fmt::format("{} {:.3f}", names.at(association.metric), association.score);
}

Finding association_finding(const Rule& rule, const std::string& column,
                            const Association& association, std::string message) {
  Finding finding{.rule = &rule,
                  .severity = rule.severity,
                  .basis = Basis::kSuspected,
                  .message = std::move(message),
                  .evidence = {{"metric", std::string(association.metric)},
                               {"score", round_evidence(association.score)},
                               {"rows", association.rows}}};
  if (!column.empty()) finding.columns = {column};
  return finding;
}

}  // namespace assay
