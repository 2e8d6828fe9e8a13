#pragma once

// From measurements to a verdict. docs/method.md has the table.

#include <optional>
#include <span>

#include "assay/contract/config.h"
#include "assay/finding/audit.h"

namespace assay {

Damage damage_of(const Gap& gap, const DamageThresholds& thresholds);

// Whether the damage is high only by a share of the headroom that a refit's own luck could give.
bool is_a_close_call(const Gap& gap, const DamageThresholds& thresholds);

struct Rung {
  Verdict verdict;
  std::optional<Severity> severity;  // None: there is no finding.

  bool operator==(const Rung&) const = default;
};

// `confirmed` is empty if the null was not run.
Rung climb_ladder(const Gap& gap, std::optional<bool> confirmed,
                  const DamageThresholds& thresholds);

// Of the windows after the first, which is the pooled one: that with the worst leak which the
// pooled folds do not show, if there is any.
std::optional<size_t> find_hidden_leak(std::span<const Measurement> windows);

// Whether a finding of another rule fails the audit by itself.
bool fails_the_audit(const Finding& finding);

// Whether it suspects a leak, or proves one, so that the score cannot be trusted yet.
bool leaves_a_leak_open(const Finding& finding);

}  // namespace assay
