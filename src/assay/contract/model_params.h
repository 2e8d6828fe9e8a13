#pragma once

// scikit-learn's parameters, and the settings of an Estimator that they stand for.

#include <string>

#include "assay/contract/estimator.h"
#include "assay/contract/yaml_value.h"

namespace assay {

// `early_stopping: auto` applies above this many training rows.
constexpr size_t kRowsOfAutoStopping = 10'000;

// Throws Error for a parameter that cannot be honoured.
void read_params(const YamlValue& params, Estimator& estimator);

// " name=value" for each setting that differs from what --estimator gives for the name in `text`.
std::string changed_params(const Estimator& estimator);

}  // namespace assay
