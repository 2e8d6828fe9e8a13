#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "assay/finding/code.h"

namespace assay {

enum class Severity { kLow, kMedium, kHigh, kCritical };
enum class Basis { kProved, kMeasured, kSuspected };
enum class Category {
  kTargetLeakage,
  kTime,
  kSplit,
  kPrivacy,
  kIdentifier,
  kEvaluation,
  kDataQuality,
  kCode,
  kGovernance,
};

// The spellings of the JSON.
std::string_view name_of(Severity severity);
std::string_view name_of(Basis basis);
std::string_view name_of(Category category);

// One entry of the catalogue. Rules are constants that live as long as the program.
struct Rule {
  std::string_view code;
  Category category;
  Severity severity;  // The usual one; a finding carries its own.
  std::string_view finds;
  std::string_view why;
  std::string_view remedy;
};

// A NaN is shown as null.
using EvidenceValue =
    std::variant<bool, size_t, double, std::string, std::vector<double>, std::vector<std::string>>;
using Evidence = std::vector<std::pair<std::string, EvidenceValue>>;

struct Finding {
  const Rule* rule;
  Severity severity;
  Basis basis;
  std::vector<std::string> columns{};  // Only the columns accused.
  std::string message{};
  Evidence evidence{};
  std::string remediation{};           // Empty: the rule's remedy.
  bool from_scan = false;              // An audit's terminal report gives these less room.
  std::optional<Location> location{};  // In code: the offending line.
  std::vector<RelatedLocation> related{};
};

inline std::string_view remedy_of(const Finding& finding) {
  return finding.remediation.empty() ? finding.rule->remedy : finding.remediation;
}

// What an entry of the config's `ignore` silenced, for one column, or a comment in code did.
struct Ignored {
  const Rule* rule;
  std::string column;  // Empty for findings that name none.
  std::string reason;
  std::vector<Finding> findings{};
};

// A check that did not run, so that its silence is not taken for a pass.
struct NotChecked {
  std::string what;
  std::string reason;
};

}  // namespace assay
