#include "assay/leakage/suspects/price.h"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "assay/finding/config_lines.h"
#include "assay/leakage/gap.h"

namespace assay {
namespace {

constexpr size_t kMostSuspectsPriced = 20;

// One window's folds, with the columns that nothing accuses.
class Pricer {
 public:
  Pricer(const Dataset& data, const FoldPlan& plan, std::span<const size_t> unaccused,
         Window window, const AuditSettings& settings, Progress& progress)
      : data_(&data),
        seed_(settings.seed),
        refitter_(plan.folds(window), plan.labels(), window_columns(data, unaccused, window),
                  progress, settings.estimator),
        without_(refitter_.predict(kStage, {{}}).front()) {}

  Gap price(std::span<const float> with) const {
    return measure_gap(*data_, refitter_, with, without_, seed_);
  }

  // Of adding each to these columns.
  std::vector<Gap> price_alone(std::span<const Accusation* const> accused) const {
    return refit(
        accused,
        [&](const Accusation& one) {
          Variant variant{model_columns(*data_, one.columns)};
          if (one.derived) variant.columns.push_back(*one.derived);
          return variant;
        },
        [&](std::span<const float> with) { return price(with); });
  }

  // Of taking each away from `all`, whose predictions are `with`.
  std::vector<Gap> price_beside(std::span<const Accusation* const> accused,
                                std::span<const Accusation> all,
                                std::span<const float> with) const {
    return refit(
        accused,
        [&](const Accusation& one) {
          std::vector<size_t> others;
          for (const Accusation& other : all) {
            if (&other != &one)
              others.insert(others.end(), other.columns.begin(), other.columns.end());
          }
          return Variant{model_columns(*data_, others)};
        },
        [&](std::span<const float> without) {
          return measure_gap(*data_, refitter_, with, without, seed_);
        });
  }

 private:
  static constexpr const char* kStage = "Pricing the suspects";

  std::vector<Gap> refit(std::span<const Accusation* const> accused,
                         const std::function<Variant(const Accusation&)>& variant_for,
                         const std::function<Gap(std::span<const float>)>& gap_of) const {
    std::vector<Gap> costs(accused.size());
    refitter_.run({
        .stage = kStage,
        .count = accused.size(),
        .make = [&](size_t i) { return variant_for(*accused[i]); },
        .take = [&](size_t i, const std::vector<float>& margins) { costs[i] = gap_of(margins); },
    });
    return costs;
  }

  const Dataset* data_;
  uint64_t seed_;
  Refitter refitter_;
  std::vector<float> without_;
};

}  // namespace

void price_suspects(const Dataset& data, const FoldPlan& plan, std::span<const Accusation> accused,
                    std::span<const float> deployable, const AuditSettings& settings,
                    Progress& progress, Audit& audit) {
  std::vector<size_t> unaccused = honest_features(data);
  std::vector<const Accusation*> unpriced;
  for (const Accusation& one : accused) {
    audit.suspects.push_back(
        {one.finding.rule, one.finding.basis, data.names_of(one.columns), one.finding.message});
    for (const size_t column : one.columns) std::erase(unaccused, column);
    if (unpriced.size() < kMostSuspectsPriced) unpriced.push_back(&one);
  }
  // The first way of measuring that shows a cost is the one reported, or else the very first.
  const auto record = [&](std::span<const Gap> costs, Window window, bool beside) {
    std::vector<const Accusation*> left;
    for (size_t i = 0; i < costs.size(); ++i) {
      if (costs[i].low <= 0) left.push_back(unpriced[i]);
      Suspect& suspect = audit.suspects[static_cast<size_t>(unpriced[i] - accused.data())];
      if (suspect.cost && costs[i].low <= 0) continue;
      suspect.cost = costs[i];
      suspect.window = window;
      suspect.beside_the_others = beside;
    }
    unpriced = std::move(left);
  };
  if (!deployable.empty() && !accused.empty()) {
    const Pricer pooled(data, plan, unaccused, Window::kPooled, settings, progress);
    const Gap of_all = audit.suspected_leakage.emplace(pooled.price(deployable));
    const bool is_all = accused.size() == 1 && !accused.front().derived;
    record(is_all ? std::vector{of_all} : pooled.price_alone(unpriced), Window::kPooled, false);
    if (accused.size() > 1)
      record(pooled.price_beside(unpriced, accused, deployable), Window::kPooled, true);
  }
  // Forward folds cannot use a leak that is only in the first periods, or only in the last.
  if (unpriced.empty() || !data.periods) return;
  record(
      Pricer(data, plan, unaccused, Window::kAcrossTime, settings, progress).price_alone(unpriced),
      Window::kAcrossTime, false);
}

void add_prices_to_findings(std::span<const Suspect> suspects, Report& report) {
  for (const Suspect& suspect : suspects) {
    Finding& finding = *std::ranges::find(report.findings, suspect.evidence, &Finding::message);
    finding.remediation =
        fmt::format("{} To accept the charge, under 'contract' in the config: {}",
                    remedy_of(finding), line_to_accept(suspect.columns, report.data));
    if (const std::string line = line_to_dismiss({&suspect, 1}, report.data); !line.empty()) {
      finding.remediation += " To dismiss it, with a reason: " + line;
    }
    if (!suspect.cost) continue;
    finding.evidence.insert(finding.evidence.end(),
                            {{"score_with", suspect.cost->with_forbidden},
                             {"score_without", suspect.cost->deployable},
                             {"cost", suspect.cost->leakage},
                             {"interval", std::vector{suspect.cost->low, suspect.cost->high}}});
  }
}

}  // namespace assay
