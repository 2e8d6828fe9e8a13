#pragma once

#include <string>
#include <vector>

#include "assay/contract/dataset.h"
#include "assay/finding/audit.h"
#include "assay/stats/labels.h"

namespace assay {

// The target as the learner takes it.
struct TargetLabels {
  // Throws Error for an infinite amount.
  explicit TargetLabels(const Dataset& data);

  MetricName metric() const;

  Labels labels;
  // Of the classes that stand by themselves. Several classes are numbered largest first.
  std::vector<std::string> class_names;
  std::vector<std::string> joined_classes;  // Too rare or too many; they are one last class.
};

}  // namespace assay
