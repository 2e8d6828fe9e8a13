#pragma once

#include "assay/code/flow/trace.h"

namespace assay::code {

// Lines, each with its role in a finding.
using Related = std::vector<std::pair<std::string_view, const Node*>>;

// A finding whose places are still nodes.
struct Charge {
  const Node* site;
  Severity severity;
  Basis basis;
  std::string message;
  std::string remedy{};  // Empty: the rule's.
  Related related{};     // A null is left out.
  Evidence evidence{};
  std::vector<std::string> columns{};
};

struct CodeRule {
  Rule rule;
  std::vector<Charge> (*check)(const Trace&);
};

extern const CodeRule kFitBeforeSplit;
extern const CodeRule kResampleBeforeSplit;
extern const CodeRule kTrainTestOverlap;
extern const CodeRule kTestSetReused;
extern const CodeRule kRefitOnTest;
extern const CodeRule kTargetInFeatures;
extern const CodeRule kLookahead;

}  // namespace assay::code
