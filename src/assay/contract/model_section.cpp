#include "assay/contract/model_section.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/contract/model_params.h"

namespace assay {
namespace {

struct ModelClass {
  std::string_view name;
  std::string_view estimator;
  bool numeric;
};

constexpr auto kModelClasses = std::to_array<ModelClass>({
    {"HistGradientBoostingClassifier", "histgb", false},
    {"HistGradientBoostingRegressor", "histgb", true},
    {"RandomForestClassifier", "rf", false},
    {"RandomForestRegressor", "rf", true},
    {"ExtraTreesClassifier", "extra_trees", false},
    {"ExtraTreesRegressor", "extra_trees", true},
    {"GradientBoostingClassifier", "gbm", false},
    {"GradientBoostingRegressor", "gbm", true},
    {"LogisticRegression", "logistic", false},
    {"Ridge", "logistic", true},
    {"LinearRegression", "logistic", true},
});

std::string stand_in_hint() {
  return fmt::format("Pass --estimator to let {} stand in for a model that Assay lacks.",
                     estimator_names());
}

[[noreturn]] void refuse_type(const YamlValue& type, std::string_view bare_name) {
  std::vector<std::string> known(kModelClasses.size());
  std::ranges::transform(kModelClasses, known.begin(), &ModelClass::name);
  const auto nearest = nearest_name(bare_name, known);
  type.fail(
      fmt::format("Assay cannot fit the model {}.", quote(type.text().text)),
      nearest ? fmt::format("Did you mean scikit-learn's {}? {}", quote(*nearest), stand_in_hint())
              : stand_in_hint());
}

Estimator estimator_of_type(const YamlValue& type) {
  const Declared declared = type.text();
  if (auto named = named_estimator(declared.text)) return *named;
  // Other libraries have classes of the same names, which are other models.
  const std::string_view path = declared.text;
  const std::string_view bare_name = path.substr(path.rfind('.') + 1);
  const auto found = std::ranges::find(
      kModelClasses, path.starts_with("sklearn.") ? bare_name : path, &ModelClass::name);
  if (found == kModelClasses.end()) refuse_type(type, bare_name);

  Estimator estimator = named_estimator(std::string(found->estimator)).value_or(Estimator());
  estimator.claim = {found->numeric, fmt::format("{}: {}", declared.origin, quote(found->name))};
  // scikit-learn's defaults, where they are not those of --estimator.
  if (estimator.model != Model::kLinear || !found->numeric) estimator.steps = 100;
  if (estimator.model == Model::kHistGb) estimator.early_stopping.above_rows = kRowsOfAutoStopping;
  if (found->name == "LinearRegression") estimator.l2 = 0;
  return estimator;
}

}  // namespace

Estimator read_model(const YamlValue& section) {
  std::optional<Estimator> estimator;
  std::optional<YamlValue> params;
  section.read_keys({
      {"type", [&](const YamlValue& value) { estimator = estimator_of_type(value); }},
      {"params", [&](const YamlValue& value) { params.emplace(value); }},
      {"factory",
       [](const YamlValue& value) {
         value.fail("'factory' names Python code, which this program cannot run.", stand_in_hint());
       }},
  });
  if (!estimator) {
    section.fail("'model' needs a 'type'.",
                 fmt::format("Give a scikit-learn class, or {}.", estimator_names()));
  }
  if (params) read_params(*params, *estimator);
  estimator->text += changed_params(*estimator);
  return *estimator;
}

}  // namespace assay
