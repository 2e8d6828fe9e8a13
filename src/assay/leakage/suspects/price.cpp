#include "assay/leakage/suspects/price.h"

#include <algorithm>
#include <numeric>

#include "assay/leakage/gap.h"

namespace assay {
namespace {

constexpr size_t kMostSuspectsPriced = 20;

// One window's folds, with the columns that nothing accuses.
class Pricer {
 public:
  Pricer(const Dataset& data, const FoldPlan& plan, std::span<const size_t> unaccused,
         Window window, uint64_t seed, Progress& progress)
      : data_(&data),
        seed_(seed),
        refitter_(plan.folds(window), plan.labels(), window_columns(data, unaccused, window),
                  progress),
        without_(refitter_.predict(kStage, {{}}).front()) {}

  Gap price(std::span<const float> with) const {
    return measure_gap(*data_, refitter_, with, without_, seed_);
  }

  std::vector<Gap> price(std::span<const Accusation* const> accused) const {
    std::vector<Gap> costs(accused.size());
    refitter_.run({
        .stage = kStage,
        .count = accused.size(),
        .make =
            [&](size_t i) {
              Variant variant{model_columns(*data_, accused[i]->columns)};
              if (const auto& derived = accused[i]->derived) variant.columns.push_back(*derived);
              return variant;
            },
        .take = [&](size_t i, const std::vector<float>& with) { costs[i] = price(with); },
    });
    return costs;
  }

 private:
  static constexpr const char* kStage = "Pricing the suspects";

  const Dataset* data_;
  uint64_t seed_;
  Refitter refitter_;
  std::vector<float> without_;
};

}  // namespace

void price_suspects(const Dataset& data, const FoldPlan& plan, std::span<const Accusation> accused,
                    std::span<const float> deployable, uint64_t seed, Progress& progress,
                    Audit& audit) {
  std::vector<size_t> unaccused = honest_features(data);
  std::vector<const Accusation*> unpriced;
  for (const Accusation& one : accused) {
    audit.suspects.push_back(
        {one.finding.rule, one.finding.basis, data.names_of(one.columns), one.finding.message});
    for (const size_t column : one.columns) std::erase(unaccused, column);
    if (unpriced.size() < kMostSuspectsPriced) unpriced.push_back(&one);
  }
  const auto suspect_of = [&](const Accusation* one) -> Suspect& {
    return audit.suspects[static_cast<size_t>(one - accused.data())];
  };
  if (!deployable.empty()) {
    if (accused.empty()) return;
    const Pricer pooled(data, plan, unaccused, Window::kPooled, seed, progress);
    const Gap of_all = audit.suspected_leakage.emplace(pooled.price(deployable));
    const bool is_all = accused.size() == 1 && !accused.front().derived;
    const std::vector<Gap> costs = is_all ? std::vector{of_all} : pooled.price(unpriced);
    for (size_t i = 0; i < costs.size(); ++i) suspect_of(unpriced[i]).cost = costs[i];
    // Forward folds cannot use a leak that is only in the first periods, or only in the last.
    std::erase_if(unpriced, [&](const Accusation* one) {
      return !plan.is_forward() || suspect_of(one).cost.value_or(Gap()).low > 0;
    });
  }
  if (unpriced.empty()) return;
  const std::vector<Gap> costs =
      Pricer(data, plan, unaccused, Window::kAcrossTime, seed, progress).price(unpriced);
  for (size_t i = 0; i < costs.size(); ++i) {
    Suspect& suspect = suspect_of(unpriced[i]);
    if (suspect.cost && costs[i].low <= 0) continue;
    suspect.cost = costs[i];
    suspect.window = Window::kAcrossTime;
  }
}

}  // namespace assay
