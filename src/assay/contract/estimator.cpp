#include "assay/contract/estimator.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/random.h"
#include "assay/base/text.h"
#include "assay/contract/config.h"

namespace assay {
namespace {

std::vector<Estimator> flag_estimators() {
  const auto trees = [](std::string name, Model model, size_t depth) {
    return Estimator{.text = std::move(name),
                     .model = model,
                     .steps = 200,
                     .depth = depth,
                     .leaves = kUnlimited,
                     .least_leaf_rows = {Portion::Kind::kCount, 1},
                     .bootstrap = model == Model::kRandomForest,
                     .tolerance = 1e-4};
  };
  return {{},
          trees("rf", Model::kRandomForest, kUnlimited),
          trees("extra_trees", Model::kExtraTrees, kUnlimited),
          trees("gbm", Model::kGbm, 3),
          {.text = "logistic", .model = Model::kLinear, .steps = 1000, .l2 = 1, .tolerance = 1e-4}};
}

}  // namespace

size_t Portion::of(size_t total) const {
  const auto whole = static_cast<double>(total);
  double count = value;
  if (kind == Kind::kShare) count = value * whole;
  if (kind == Kind::kShareRoundedUp) count = std::ceil(value * whole);
  if (kind == Kind::kSquareRoot) count = std::sqrt(whole);
  if (kind == Kind::kLog2) count = static_cast<double>(std::bit_width(total / 2));
  return std::max<size_t>(static_cast<size_t>(count), 1);
}

void Estimator::require_target(bool numeric) const {
  if (!claim || claim->numeric == numeric) return;
  throw Error("BAD_CONFIG",
              fmt::format("{} is for {}, and the target is {}.", claim->said,
                          numeric ? "classes" : "amounts", numeric ? "an amount" : "classes"),
              "Describe a model for this target, or say what the target is with --target-kind.");
}

std::optional<Estimator> named_estimator(const std::string& name) {
  const std::vector<Estimator> all = flag_estimators();
  const auto found = std::ranges::find(all, name, &Estimator::text);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

std::string estimator_names() {
  const std::vector<Estimator> all = flag_estimators();
  std::string names = all.front().text;
  for (size_t i = 1; i < all.size(); ++i)
    names += (i + 1 < all.size() ? ", " : " or ") + all[i].text;
  return names;
}

Estimator choose_estimator(const std::optional<std::string>& name, const Config& config,
                           uint64_t seed) {
  if (!name && config.model_fault) throw Error(*config.model_fault);
  std::optional<Estimator> chosen = name ? named_estimator(*name) : config.model;
  if (!chosen) {
    throw Error("BAD_OPTION", fmt::format("--estimator cannot be {}.", quote(name.value_or(""))),
                fmt::format("Choose {}.", estimator_names()));
  }
  chosen->seed = chosen->random_state ? Random(seed, "state", *chosen->random_state).next() : seed;
  return *chosen;
}

}  // namespace assay
