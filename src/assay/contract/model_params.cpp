#include "assay/contract/model_params.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include <fmt/core.h>

#include "assay/base/text.h"

namespace assay {
namespace {

constexpr size_t kMostTrees = 10'000;
constexpr size_t kMostIterations = 1'000'000;
constexpr size_t kMostRows = 1'000'000'000;
constexpr double kLargestPenalty = 1e12;

// A parameter, bound to the setting that it reads and shows.
struct Param {
  std::string_view name;
  std::function<void(const YamlValue&)> read;
  std::string shown{};
  bool has_a_say = true;  // In the result, given the other settings.
};
using Params = std::vector<Param>;

// The value as Python would compare it: in lower case, and 1.0 as 1.
std::string spelling_of(const YamlValue& value) {
  if (value.is_none()) return "none";
  if (!value.is_scalar()) return {};
  const double number = value.number_or_nan();
  return std::isnan(number) ? lower_ascii(value.text().text) : fmt::format("{}", number);
}

std::string one_of(const YamlValue& value, const std::vector<std::string>& choices) {
  std::string spelling = spelling_of(value);
  if (std::ranges::find(choices, spelling) != choices.end()) return spelling;
  value.fail(fmt::format("Assay cannot honour this value of {}.", quote(value.key())),
             fmt::format("It takes {}. Remove the line to audit with the default.",
                         quote_all(choices, choices.size())));
}

// All of the choices give the one model that Assay fits.
Param fixed_param(std::string_view name, std::vector<std::string> choices) {
  return {name, [choices = std::move(choices)](const YamlValue& value) { one_of(value, choices); }};
}

Param idle_param(std::string_view name) {
  return {name, [](const YamlValue& /*value*/) {}};
}

Param count_param(std::string_view name, size_t& field, size_t most) {
  return {name, [&field, most](const YamlValue& value) { field = value.whole_number(1, most); },
          std::to_string(field)};
}

Param limit_param(std::string_view name, size_t& field, size_t least) {
  return {name,
          [&field, least](const YamlValue& value) {
            field = value.is_none() ? kUnlimited : value.whole_number(least, kMostRows);
          },
          field == kUnlimited ? "none" : std::to_string(field)};
}

Param number_param(std::string_view name, double& field, double least, double most) {
  return {name,
          [&field, least, most](const YamlValue& value) { field = value.number(least, most); },
          fmt::format("{}", field)};
}

// As in Python, 1 is a count and 1.0 a share.
Portion read_portion(const YamlValue& value, size_t least, Portion::Kind share) {
  if (value.text().text.find_first_of(".eE") != std::string::npos) return {share, value.share()};
  return {Portion::Kind::kCount, static_cast<double>(value.whole_number(least, kMostRows))};
}

std::string show_portion(const Portion& portion) {
  if (portion.kind == Portion::Kind::kSquareRoot) return "sqrt";
  if (portion.kind == Portion::Kind::kLog2) return "log2";
  if (portion.kind != Portion::Kind::kCount && portion.value == 1) return "1.0";
  return fmt::format("{}", portion.value);
}

Param least_rows_param(std::string_view name, Portion& field, size_t least) {
  return {name,
          [&field, least](const YamlValue& value) {
            field = read_portion(value, least, Portion::Kind::kShareRoundedUp);
          },
          show_portion(field)};
}

bool is_forest(const Estimator& estimator) {
  return estimator.model == Model::kRandomForest || estimator.model == Model::kExtraTrees;
}

Param columns_param(Estimator& estimator) {
  const auto read = [&estimator](const YamlValue& value) {
    const Portion root{Portion::Kind::kSquareRoot};
    const std::string spelling = spelling_of(value);
    Portion columns;
    if (estimator.model == Model::kHistGb) {
      columns = {Portion::Kind::kShareRoundedUp, value.share()};
      if (columns.value == 1) return;
    } else if (!std::isnan(value.number_or_nan())) {
      columns = read_portion(value, 1, Portion::Kind::kShare);
    } else if (one_of(value, {"sqrt", "log2", "none"}) != "none") {
      columns = spelling == "sqrt" ? root : Portion{Portion::Kind::kLog2};
    }
    const bool default_is_known = !is_forest(estimator) || estimator.claim;
    const bool takes_root = is_forest(estimator) && estimator.claim && !estimator.claim->numeric;
    if (!default_is_known || columns != (takes_root ? root : Portion()))
      estimator.columns = columns;
  };
  return {"max_features", read, estimator.columns ? show_portion(*estimator.columns) : ""};
}

Param class_weight_param(Estimator& estimator) {
  const auto read = [&estimator](const YamlValue& value) {
    std::vector<std::string> choices = {"none", "balanced"};
    if (estimator.claim && estimator.claim->numeric) choices.pop_back();
    estimator.balances_classes = one_of(value, choices) == "balanced";
    if (estimator.balances_classes && !estimator.claim) {
      estimator.claim = {false, fmt::format("{}: 'class_weight'", value.text().origin)};
    }
  };
  return {"class_weight", read, estimator.balances_classes ? "balanced" : ""};
}

bool stops_early(const Estimator& estimator) {
  return estimator.early_stopping.above_rows != kUnlimited;
}

Param if_it_stops(const Estimator& estimator, Param param) {
  param.has_a_say = stops_early(estimator);
  return param;
}

std::string show_stopping(const EarlyStopping& stopping) {
  if (stopping.above_rows == kUnlimited) return "false";
  return stopping.above_rows == 0 ? "true" : "auto";
}

Param random_state_param(Estimator& estimator) {
  const bool draws = is_forest(estimator) || estimator.columns || estimator.rows != Portion() ||
                     stops_early(estimator);
  return {"random_state",
          [&estimator](const YamlValue& value) {
            if (!value.is_none()) estimator.random_state = value.whole_number(0, UINT32_MAX);
          },
          estimator.random_state ? std::to_string(*estimator.random_state) : "", draws};
}

Params tree_params(Estimator& estimator) {
  const bool is_histgb = estimator.model == Model::kHistGb;
  Params params = {
      count_param(is_histgb ? "max_iter" : "n_estimators", estimator.steps, kMostTrees),
      limit_param("max_depth", estimator.depth, 1),
      limit_param("max_leaf_nodes", estimator.leaves, 2),
      least_rows_param("min_samples_leaf", estimator.least_leaf_rows, 1),
      columns_param(estimator),
      fixed_param("monotonic_cst", {"none"}),
  };
  if (is_histgb) return params;
  params.push_back(least_rows_param("min_samples_split", estimator.least_split_rows, 2));
  for (const char* name : {"ccp_alpha", "min_impurity_decrease", "min_weight_fraction_leaf"}) {
    params.push_back(fixed_param(name, {"0"}));
  }
  return params;
}

Params forest_params(Estimator& estimator) {
  return {
      {"bootstrap",
       [&](const YamlValue& value) {
         estimator.bootstrap = one_of(value, {"true", "false"}) == "true";
       },
       estimator.bootstrap ? "true" : "false"},
      {"max_samples",
       [&](const YamlValue& value) {
         if (!value.is_none()) estimator.rows = read_portion(value, 1, Portion::Kind::kShare);
       },
       show_portion(estimator.rows)},
      class_weight_param(estimator),
      fixed_param("criterion", {"gini", "squared_error"}),
      idle_param("oob_score"),
  };
}

Params boosting_params(Estimator& estimator) {
  return {
      number_param("learning_rate", estimator.learning_rate, 1e-6, 2),
      if_it_stops(estimator, number_param("validation_fraction", estimator.early_stopping.held_out,
                                          0.001, 0.9)),
      if_it_stops(estimator, number_param("tol", estimator.tolerance, 0, 1)),
      fixed_param("loss", {"log_loss", "squared_error"}),
  };
}

Params histgb_params(Estimator& estimator) {
  EarlyStopping& stopping = estimator.early_stopping;
  const auto read_stopping = [&stopping](const YamlValue& value) {
    const std::string choice = one_of(value, {"auto", "true", "false"});
    stopping.above_rows = choice == "true" ? 0 : kUnlimited;
    if (choice == "auto") stopping.above_rows = kRowsOfAutoStopping;
  };
  return {
      number_param("l2_regularization", estimator.l2, 0, 1e6),
      class_weight_param(estimator),
      {"early_stopping", read_stopping, show_stopping(stopping)},
      if_it_stops(estimator, count_param("n_iter_no_change", stopping.patience, kMostTrees)),
      fixed_param("max_bins", {"255"}),
      fixed_param("scoring", {"loss"}),
      fixed_param("categorical_features", {"from_dtype", "none"}),
      fixed_param("interaction_cst", {"none"}),
      fixed_param("quantile", {"none"}),
  };
}

Params gbm_params(Estimator& estimator) {
  const auto read_patience = [&stopping = estimator.early_stopping](const YamlValue& value) {
    if (value.is_none()) return;
    stopping.above_rows = 0;
    stopping.patience = value.whole_number(1, kMostTrees);
  };
  return {
      {"subsample", [&](const YamlValue& value) { estimator.rows.value = value.share(); },
       show_portion(estimator.rows)},
      {"n_iter_no_change", read_patience,
       stops_early(estimator) ? std::to_string(estimator.early_stopping.patience) : ""},
      fixed_param("criterion", {"friedman_mse", "squared_error", "deprecated"}),
      fixed_param("init", {"none"}),
      idle_param("alpha"),  // Only the losses that are refused read it.
  };
}

Params linear_params(Estimator& estimator) {
  // Once there is no penalty, its strength has no say, whichever of the two comes first.
  const auto set_l2 = [&estimator](double l2) { estimator.l2 = estimator.l2 == 0 ? 0 : l2; };
  return {
      {"C",
       [=](const YamlValue& value) {
         set_l2(spelling_of(value) == "inf" ? 0 : 1 / value.number(1 / kLargestPenalty, 1e100));
       },
       estimator.l2 == 0 ? "inf" : fmt::format("{:.12g}", 1 / estimator.l2)},
      {"alpha", [=](const YamlValue& value) { set_l2(value.number(0, kLargestPenalty)); }},
      {"penalty",
       [=](const YamlValue& value) {
         if (one_of(value, {"l2", "none", "deprecated"}) == "none") set_l2(0);
       }},
      {"max_iter",
       [&](const YamlValue& value) {
         if (!value.is_none()) estimator.steps = value.whole_number(1, kMostIterations);
       },
       std::to_string(estimator.steps)},
      number_param("tol", estimator.tolerance, 0, 1),
      class_weight_param(estimator),
      // They take different ways to the same optimum.
      fixed_param("solver", {"lbfgs", "liblinear", "newton-cg", "newton-cholesky", "sag", "saga",
                             "auto", "cholesky", "svd", "lsqr", "sparse_cg"}),
      fixed_param("multi_class", {"auto", "multinomial", "deprecated"}),
      fixed_param("l1_ratio", {"0", "none"}),
      fixed_param("fit_intercept", {"true"}),
      fixed_param("intercept_scaling", {"1"}),
      fixed_param("positive", {"false"}),
      idle_param("dual"),
      idle_param("copy_X"),
  };
}

Params params_of(Estimator& estimator) {
  Params params =
      estimator.model == Model::kLinear ? linear_params(estimator) : tree_params(estimator);
  const auto add = [&](const Params& more) {
    params.insert(params.end(), more.begin(), more.end());
  };
  if (is_forest(estimator)) {
    add(forest_params(estimator));
  } else if (estimator.model != Model::kLinear) {
    add(estimator.model == Model::kGbm ? gbm_params(estimator) : histgb_params(estimator));
    add(boosting_params(estimator));
  }
  add({random_state_param(estimator), idle_param("n_jobs"), idle_param("verbose"),
       idle_param("warm_start")});
  return params;
}

}  // namespace

void read_params(const YamlValue& params, Estimator& estimator) {
  std::vector<YamlValue::Key> keys;
  for (Param& param : params_of(estimator)) {
    // LinearRegression has no penalty to set.
    const bool sets_penalty = param.name == "C" || param.name == "alpha";
    if (estimator.model == Model::kLinear && estimator.l2 == 0 && sets_penalty) continue;
    keys.push_back({param.name, std::move(param.read), true});
  }
  params.read_keys(keys);
  if (is_forest(estimator) && !estimator.bootstrap && estimator.rows != Portion()) {
    params.fail("'max_samples' has no effect without 'bootstrap'.", "Add 'bootstrap: true'.");
  }
  if (params.has_key("C") && params.has_key("alpha")) {
    params.fail("'C' and 'alpha' both set the penalty.", "Remove one of them.");
  }
}

std::string changed_params(const Estimator& estimator) {
  Estimator given = estimator;
  Estimator usual = named_estimator(estimator.text).value_or(Estimator());
  const Params ours = params_of(given);
  const Params defaults = params_of(usual);
  std::string text;
  for (size_t i = 0; i < ours.size(); ++i) {
    if (!ours[i].has_a_say || ours[i].shown == defaults[i].shown) continue;
    text += fmt::format(" {}={}", ours[i].name, ours[i].shown);
  }
  return text;
}

}  // namespace assay
