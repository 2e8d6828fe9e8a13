#pragma once

#include "assay/contract/estimator.h"
#include "assay/contract/yaml_value.h"

namespace assay {

// The estimator that a config's `model` describes. Throws Error for what cannot be honoured.
Estimator read_model(const YamlValue& section);

}  // namespace assay
