#include "assay/leakage/diff.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "assay/base/text.h"
#include "assay/leakage/gap.h"

namespace assay {
namespace {

using Names = std::set<std::string>;

// Of a sum of independent estimates.
Estimate add_estimates(const Estimate& a, const Estimate& b) {
  const auto joint = [](double x, double y) { return std::sqrt(x * x + y * y); };
  const double value = a.value + b.value;
  return {round_score(value), round_score(value - joint(a.value - a.low, b.value - b.low)),
          round_score(value + joint(a.high - a.value, b.high - b.value))};
}

bool is_measured(const Report& report) {
  return report.audit && !report.audit->measurements.empty();
}

DiffSide side_of(const Report& report) {
  DiffSide side{.outcome = report.outcome()};
  if (!report.audit) return side;
  const Audit& audit = *report.audit;
  side.verdict = audit.verdict;
  if (audit.measurements.empty()) return side;
  Gap declared = audit.measurements.front().gap;
  side.score_left = audit.suspected_leakage.value_or(declared).deployable;
  for (const Measurement& window : audit.measurements) {
    if (window.judged && window.gap.leakage > declared.leakage) declared = window.gap;
  }
  const Gap suspected = audit.suspected_leakage.value_or(Gap());
  side.leakage = add_estimates({declared.leakage, declared.low, declared.high},
                               {suspected.leakage, suspected.low, suspected.high});
  return side;
}

std::string list_of(const Names& names) {
  return quote_all(std::vector(names.begin(), names.end()));
}

Names features_of(const Report& report) {
  Names names;
  for (const ColumnRecord& column : report.columns) {
    if (column.role == "feature") names.insert(column.name);
  }
  return names;
}

Names suspects_of(const Report& report) {
  Names names;
  if (!report.audit) return names;
  for (const Suspect& suspect : report.audit->suspects)
    names.insert(suspect.columns.begin(), suspect.columns.end());
  return names;
}

// A code and a column. A column that is vouched for has no code, and a finding may have no column.
using Key = std::pair<std::string_view, std::string>;

std::vector<Key> keys_of(const Finding& finding) {
  std::vector<Key> keys;
  keys.reserve(finding.columns.size());
  for (const std::string& column : finding.columns) keys.emplace_back(finding.rule->code, column);
  if (keys.empty()) keys.emplace_back(finding.rule->code, "");
  return keys;
}

std::set<Key> silences_of(const Report& report) {
  std::set<Key> keys;
  for (const Ignored& entry : report.ignored) keys.emplace(entry.rule->code, entry.column);
  for (const auto& known : report.data.known) keys.emplace("", known.first);
  return keys;
}

// The intervals judge these, so that one does not count for crossing a threshold by a hair.
bool is_measured_leakage(const Finding& finding) {
  return finding.basis == Basis::kMeasured && finding.rule->category == Category::kTargetLeakage;
}

// Those of `own` that `other` lacks or holds as less severe.
std::vector<Finding> findings_beyond(const Report& own, const Report& other) {
  std::map<Key, Severity> held;
  for (const Finding& finding : other.findings) {
    for (const Key& key : keys_of(finding)) held[key] = std::max(held[key], finding.severity);
  }
  std::vector<Finding> beyond;
  for (Finding finding : own.findings) {
    if (is_measured_leakage(finding) && finding.columns.empty()) continue;
    const auto is_held = [&](const std::string& column) {
      const auto found = held.find({finding.rule->code, column});
      return found != held.end() &&
             (found->second >= finding.severity || is_measured_leakage(finding));
    };
    const bool gone =
        finding.columns.empty() ? is_held("") : std::ranges::all_of(finding.columns, is_held);
    std::erase_if(finding.columns, is_held);
    if (!gone) beyond.push_back(std::move(finding));
  }
  return beyond;
}

// What each audit was run on and with. A change of the first kind leaves two scores that mean
// different things.
std::vector<std::pair<std::string, std::string>> basis_of(const Report& report) {
  const DataSummary& data = report.data;
  return {{"target", data.target},
          {"positive", data.positive},
          {"metric", report.audit ? std::string(report.audit->metric.key) : ""},
          {"estimator", report.audit ? report.audit->estimator : ""},
          {"entity", data.entity},
          {"time", data.time},
          {"horizon", data.horizon}};
}

std::vector<std::pair<std::string, std::string>> other_inputs_of(const Report& report) {
  const Provenance& provenance = report.provenance;
  std::vector<std::string> silences;
  for (const auto& [code, column] : silences_of(report)) {
    silences.push_back(code.empty() ? quote(column) + " known"
                                    : fmt::format("{} {}", code, quote(column)));
  }
  return {{"data", provenance.data_sha256},
          {"rows", with_commas(report.data.rows)},
          {"config", provenance.config_sha256},
          {"forbidden", quote_all(report.data.forbidden, report.data.forbidden.size())},
          {"silenced", fmt::format("{}", fmt::join(silences, ", "))},
          {"split", report.data.split},
          {"test", provenance.test_sha256},
          {"earlier", provenance.earlier_sha256},
          {"folds",
           report.audit && report.audit->scheme ? std::string(name_of(*report.audit->scheme)) : ""},
          {"evidence_level", report.audit ? std::string(evidence_level(report.audit->tier)) : ""},
          {"seed", std::to_string(provenance.seed)},
          {"version", provenance.version}};
}

class Differ {
 public:
  Differ(const Report& before, const Report& after) : before_(&before), after_(&after) {}

  Diff run() && {
    diff_ = {.before = side_of(*before_),
             .after = side_of(*after_),
             .saved_rules = {before_->saved_rules, after_->saved_rules}};
    if (after_->audit) diff_.metric = after_->audit->metric;
    compare_inputs();
    compare_findings();
    compare_declarations();
    if (unlike_.empty()) compare_leakage();
    conclude();
    return std::move(diff_);
  }

 private:
  void compare_inputs() {
    for (const auto& [report, name] : {std::pair(before_, "old"), std::pair(after_, "new")}) {
      if (!is_measured(*report)) {
        unlike_.push_back(fmt::format("The {} report measured no score.", name));
      } else if (!report->complete) {
        unlike_.push_back(
            fmt::format("In the {} audit, a check that was asked for could not run.", name));
      }
    }
    const auto record = [&](auto inputs_of) {
      const auto old_inputs = inputs_of(*before_);
      const auto new_inputs = inputs_of(*after_);
      for (size_t i = 0; i < old_inputs.size(); ++i) {
        if (old_inputs[i] == new_inputs[i]) continue;
        diff_.inputs.push_back({old_inputs[i].first, old_inputs[i].second, new_inputs[i].second});
      }
    };
    record(basis_of);
    if (unlike_.empty()) {
      for (const ChangedInput& input : diff_.inputs)
        unlike_.push_back(fmt::format("The {} differs.", input.what));
    }
    record(other_inputs_of);
    for (const ChangedInput& input : diff_.inputs) {
      const bool is_a_check =
          input.what == "split" || input.what == "test" || input.what == "earlier";
      if (is_a_check && input.after.empty())
        looser_.push_back(fmt::format("The checks of '{}' no longer ran.", input.what));
    }
  }

  void compare_findings() {
    const std::set<Key> silences = silences_of(*after_);
    const auto is_silenced = [&](const Key& key) {
      return silences.contains(key) || silences.contains({"", key.second});
    };
    diff_.came = findings_beyond(*after_, *before_);
    for (Finding& finding : findings_beyond(*before_, *after_)) {
      (std::ranges::any_of(keys_of(finding), is_silenced) ? diff_.silenced : diff_.went)
          .push_back(std::move(finding));
    }
    if (!diff_.silenced.empty()) looser_.emplace_back("A finding was silenced.");

    // A suspect may be accused by another rule from one audit to the next.
    const Names old_suspects = suspects_of(*before_);
    const Names new_suspects = suspects_of(*after_);
    Names fresh;
    std::ranges::set_difference(new_suspects, old_suspects, std::inserter(fresh, fresh.end()));
    if (!fresh.empty()) worse_.push_back(fmt::format("Newly suspect: {}.", list_of(fresh)));
    for (const Finding& finding : diff_.came) {
      const bool of_suspects = !finding.columns.empty() && finding.basis == Basis::kSuspected &&
                               std::ranges::all_of(finding.columns, [&](const std::string& column) {
                                 return new_suspects.contains(column);
                               });
      if (counts(finding) && !of_suspects)
        worse_.push_back(fmt::format("New finding: {}.", finding.rule->code));
    }
    const Names features = features_of(*after_);
    for (const Finding& finding : diff_.went) {
      // While its column is in the model, a finding may only have slipped under a threshold.
      const auto stays = [&](const std::string& column) {
        return (features.contains(column) && finding.basis != Basis::kProved) ||
               std::ranges::count(after_->data.forbidden, column) > 0;
      };
      if (counts(finding) && std::ranges::none_of(finding.columns, stays))
        better_.push_back(fmt::format("Gone: {}.", finding.rule->code));
    }
  }

  static bool counts(const Finding& finding) {
    return finding.severity > Severity::kLow && !is_measured_leakage(finding);
  }

  void compare_declarations() {
    const Names features = features_of(*after_);
    Names leaked;
    for (const Finding& finding : before_->findings) {
      if (finding.severity > Severity::kLow)
        leaked.insert(finding.columns.begin(), finding.columns.end());
    }
    for (const std::string& column : before_->data.forbidden) {
      if (!features.contains(column)) continue;
      if (leaked.contains(column)) {
        worse_.push_back(fmt::format(
            "{} leaked and is still in the table, but is no longer forbidden.", quote(column)));
      } else {
        looser_.push_back(fmt::format("{} is no longer forbidden.", quote(column)));
      }
    }
    if (before_->provenance.data_sha256 == after_->provenance.data_sha256 &&
        before_->provenance.test_sha256 == after_->provenance.test_sha256) {
      looser_.emplace_back("The data is the same.");
    }
  }

  void compare_leakage() {
    const Estimate old_leakage = diff_.before.leakage.value_or(Estimate());
    const Estimate new_leakage = diff_.after.leakage.value_or(Estimate());
    const Estimate difference = diff_.difference.emplace(
        add_estimates(new_leakage, {-old_leakage.value, -old_leakage.high, -old_leakage.low}));
    const std::string move =
        fmt::format("from {:.4f} to {:.4f}", old_leakage.value, new_leakage.value);
    // Columns that only cost score leak nothing, however their cost moves.
    if (difference.low > 0 && new_leakage.low > 0) {
      worse_.insert(worse_.begin(), fmt::format("The leakage rose {}.", move));
    } else if (difference.high < 0 && old_leakage.low > 0) {
      better_.insert(better_.begin(), fmt::format("The leakage fell {}.", move));
    } else {
      steady_ = difference.value == 0
                    ? fmt::format("The leakage is {:.4f} in both.", new_leakage.value)
                    : fmt::format("The leakage went {}, which is within noise.", move);
    }
  }

  void conclude() {
    if (!unlike_.empty()) {
      diff_.change = Change::kNotComparable;
      diff_.reasons = unlike_;
    } else if (!worse_.empty()) {
      diff_.change = Change::kWorse;
      diff_.reasons = worse_;
    } else if (!better_.empty() && looser_.empty()) {
      diff_.change = Change::kBetter;
      diff_.reasons = better_;
    } else if (!better_.empty()) {
      diff_.reasons = {better_.front(), "That is no improvement."};
      diff_.reasons.insert(diff_.reasons.end(), looser_.begin(), looser_.end());
    } else {
      diff_.reasons = {steady_};
    }
    diff_.reasons.erase(std::ranges::unique(diff_.reasons).begin(), diff_.reasons.end());
  }

  const Report* before_;
  const Report* after_;
  Diff diff_;
  // Sentences, by what they speak for. A looser audit can hide a leak, so it is never better.
  std::vector<std::string> unlike_;
  std::vector<std::string> worse_;
  std::vector<std::string> better_;
  std::vector<std::string> looser_;
  std::string steady_;
};

}  // namespace

Diff diff_audits(const Report& before, const Report& after) { return Differ(before, after).run(); }

}  // namespace assay
