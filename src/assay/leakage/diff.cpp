#include "assay/leakage/diff.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/leakage/diff_lists.h"
#include "assay/leakage/gap.h"
#include "assay/leakage/suspects/dominant.h"

namespace assay {
namespace {

using Names = std::set<std::string>;

// A column's score alone moves by less than this from one sample to the next.
constexpr double kSameStrength = 0.03;

LeakageEstimate estimate_of(const Gap& gap) { return {gap.leakage, gap.low, gap.high}; }

// Of a sum of independent estimates.
LeakageEstimate add_estimates(const LeakageEstimate& a, const LeakageEstimate& b) {
  const auto joint = [](double x, double y) { return std::sqrt(x * x + y * y); };
  const double value = a.value + b.value;
  return {round_score(value), round_score(value - joint(a.value - a.low, b.value - b.low)),
          round_score(value + joint(a.high - a.value, b.high - b.value))};
}

bool is_measured(const Report& report) {
  return report.audit && !report.audit->measurements.empty();
}

LeakageEstimate subtract_estimates(const LeakageEstimate& a, const LeakageEstimate& b) {
  return add_estimates(a, {-b.value, -b.high, -b.low});
}

DiffSide side_of(const Report& report) {
  DiffSide side{.outcome = report.outcome()};
  if (!report.audit) return side;
  const Audit& audit = *report.audit;
  side.verdict = audit.verdict;
  if (audit.measurements.empty()) return side;
  const Gap& pooled = audit.measurements.front().gap;
  side.score_left = audit.suspected_leakage.value_or(pooled).deployable;
  side.leakage =
      add_estimates(estimate_of(pooled), estimate_of(audit.suspected_leakage.value_or(Gap())));
  return side;
}

std::span<const Measurement> windows_of(const Report& report) {
  return report.audit ? report.audit->measurements : std::span<const Measurement>();
}

// A window that was not measured is taken to leak as the pooled folds do.
const Gap& gap_in(const Report& report, Window window) {
  const std::span<const Measurement> windows = windows_of(report);
  const auto found = std::ranges::find(windows, window, &Measurement::window);
  return found == windows.end() ? windows.front().gap : found->gap;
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

const ColumnRecord* record_of(const Report& report, const std::string& name) {
  const auto found = std::ranges::find(report.columns, name, &ColumnRecord::name);
  return found == report.columns.end() ? nullptr : &*found;
}

double share_of_rows(const Finding& finding, const Report& report) {
  const auto entry = std::ranges::find_if(finding.evidence, [](const auto& one) {
    return one.first == "changed_rows" || one.first == "rows";
  });
  const size_t* rows =
      entry == finding.evidence.end() ? nullptr : std::get_if<size_t>(&entry->second);
  return rows ? static_cast<double>(*rows) / static_cast<double>(report.data.rows) : 0;
}

class Differ {
 public:
  Differ(const Report& before, const Report& after)
      : before_(&before),
        after_(&after),
        old_suspects_(suspects_of(before)),
        new_suspects_(suspects_of(after)),
        features_(features_of(after)) {}

  Diff run() && {
    diff_ = {.before = side_of(*before_),
             .after = side_of(*after_),
             .saved_rules = {before_->saved_rules, after_->saved_rules}};
    if (after_->audit) diff_.metric = after_->audit->metric;
    compare_inputs();
    compare_suspects();
    judge_findings_that_came();
    judge_findings_that_went();
    compare_declarations();
    if (unlike_.empty()) {
      compare_leakage();
      compare_windows();
      look_for_moved_leak();
    }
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
    diff_.inputs = changed_basis(*before_, *after_);
    if (unlike_.empty()) {
      for (const ChangedInput& input : diff_.inputs)
        unlike_.push_back(fmt::format("The {} differs.", input.what));
    }
    const Names checks = {"split", "test", "earlier", "available_until"};
    for (const ChangedInput& input : changed_inputs(*before_, *after_)) {
      diff_.inputs.push_back(input);
      if (checks.contains(input.what) && input.after.empty()) {
        looser_.push_back(fmt::format("The checks of '{}' no longer ran.", input.what));
      }
      if (input.what == "from_period") looser_.emplace_back("Other periods were left out.");
      if (input.what == "silenced" && !input.after.empty())
        looser_.emplace_back("What is silenced has changed.");
    }
    if (before_->provenance.data_sha256 == after_->provenance.data_sha256 &&
        before_->provenance.test_sha256 == after_->provenance.test_sha256) {
      looser_.emplace_back("The data is the same.");
    }
  }

  // Whether it is a feature in both audits that tells the target as well in one as in the other.
  bool is_unchanged(const std::string& name) const {
    const ColumnRecord* old_record = record_of(*before_, name);
    const ColumnRecord* new_record = record_of(*after_, name);
    if (!old_record || !new_record) return false;
    return old_record->role == "feature" && new_record->role == "feature" &&
           std::abs(old_record->score_alone.value_or(0) - new_record->score_alone.value_or(0)) <
               kSameStrength;
  }

  void compare_suspects() {
    Names fresh;
    for (const Suspect& suspect :
         after_->audit ? after_->audit->suspects : std::span<const Suspect>()) {
      for (const std::string& name : suspect.columns) {
        if (old_suspects_.contains(name)) continue;
        // A strong column at the edge of dominance comes and goes with the sample.
        const bool wavers =
            suspect.rule == &kDominantColumn && is_unchanged(name) &&
            !is_silenced_in(*before_, {suspect.rule, Severity::kLow, suspect.basis, {name}});
        (wavers ? wavering_ : fresh).insert(name);
      }
    }
    if (!fresh.empty()) worse_.push_back(fmt::format("Newly suspect: {}.", list_of(fresh)));
    for (const std::string& name : old_suspects_) {
      if (new_suspects_.contains(name) || !is_unchanged(name)) continue;
      looser_.push_back(
          fmt::format("{} is no longer suspect, but tells the target as before.", quote(name)));
    }
  }

  // The suspects are judged by column, since another rule may accuse one from audit to audit.
  void judge_findings_that_came() {
    diff_.came = findings_beyond(*after_, *before_);
    for (const Finding& finding : diff_.came) {
      const auto is_suspect = [&](const std::string& name) { return new_suspects_.contains(name); };
      const auto was_watched = [&](const std::string& name) {
        return old_suspects_.contains(name) ||
               std::ranges::count(before_->data.forbidden, name) > 0;
      };
      const bool counts =
          is_measured_leakage(finding)
              ? finding.severity >= Severity::kHigh &&
                    !std::ranges::all_of(finding.columns, was_watched)
              : finding.severity > Severity::kLow &&
                    (finding.columns.empty() || finding.basis != Basis::kSuspected ||
                     !std::ranges::all_of(finding.columns, is_suspect));
      if (counts) worse_.push_back(fmt::format("New finding: {}.", finding.rule->code));
    }
    for (const Finding& now : after_->findings) {
      for (const Finding& then : before_->findings) {
        if (now.basis != Basis::kProved || now.rule != then.rule || now.columns != then.columns)
          continue;
        if (share_of_rows(now, *after_) > 2 * share_of_rows(then, *before_)) {
          worse_.push_back(
              fmt::format("{} holds in over twice the share of rows.", now.rule->code));
        }
      }
    }
  }

  void judge_findings_that_went() {
    for (Finding& finding : findings_beyond(*before_, *after_)) {
      (is_silenced_in(*after_, finding) ? diff_.silenced : diff_.went)
          .push_back(std::move(finding));
    }
    for (const Finding& finding : diff_.went) {
      // While its column is in the model, a finding may only have slipped under a threshold.
      const auto stays = [&](const std::string& column) {
        return (features_.contains(column) && finding.basis != Basis::kProved) ||
               std::ranges::count(after_->data.forbidden, column) > 0;
      };
      if (finding.severity > Severity::kLow && !is_measured_leakage(finding) &&
          std::ranges::none_of(finding.columns, stays)) {
        better_.push_back(fmt::format("Gone: {}.", finding.rule->code));
      }
    }
  }

  void compare_declarations() {
    Names leaked;
    for (const Finding& finding : before_->findings) {
      if (finding.severity > Severity::kLow)
        leaked.insert(finding.columns.begin(), finding.columns.end());
    }
    for (const std::string& column : before_->data.forbidden) {
      if (!features_.contains(column)) continue;
      if (leaked.contains(column)) {
        worse_.push_back(fmt::format(
            "{} leaked and is still in the table, but is no longer forbidden.", quote(column)));
      } else {
        looser_.push_back(fmt::format("{} is no longer forbidden.", quote(column)));
      }
    }
  }

  // Columns that only cost score leak nothing, however their cost moves.
  void judge_move(const LeakageEstimate& then, const LeakageEstimate& now, double widening,
                  std::string_view where) {
    const LeakageEstimate change = subtract_estimates(now, then);
    const std::string move = fmt::format("from {:.4f} to {:.4f}{}", then.value, now.value, where);
    if (change.value > widening * (change.value - change.low) && now.low > 0) {
      worse_.push_back(fmt::format("The leakage rose {}.", move));
    } else if (-change.value > widening * (change.high - change.value) && then.low > 0) {
      better_.insert(where.empty() ? better_.begin() : better_.end(),
                     fmt::format("The leakage fell {}.", move));
    } else if (steady_.empty()) {
      steady_ = change.value == 0
                    ? fmt::format("The leakage is {:.4f} in both.", now.value)
                    : fmt::format("The leakage went {}, which is within noise.", move);
    }
  }

  void compare_leakage() {
    const LeakageEstimate then = diff_.before.leakage.value_or(LeakageEstimate());
    const LeakageEstimate now = diff_.after.leakage.value_or(LeakageEstimate());
    diff_.difference = subtract_estimates(now, then);
    if (wavering_.empty()) {
      judge_move(then, now, 1, "");
      return;
    }
    steady_ = fmt::format("{} became suspect, but tells the target no better than before.",
                          list_of(wavering_));
    judge_move(estimate_of(gap_in(*before_, Window::kPooled)),
               estimate_of(gap_in(*after_, Window::kPooled)), 1, "");
  }

  // These are extra looks at fewer rows, so they must clear about three standard errors.
  void compare_windows() {
    const auto was_judged = [](const Report& report, Window window) {
      return std::ranges::any_of(windows_of(report), [&](const Measurement& one) {
        return one.window == window && one.judged;
      });
    };
    const bool accepts = std::ranges::any_of(after_->data.forbidden, [&](const std::string& name) {
      return old_suspects_.contains(name);
    });
    for (const Window window : {Window::kLatest, Window::kInsideLatest, Window::kAcrossTime}) {
      // A suspect has no figure for these windows, so one that was forbidden since cannot be
      // followed.
      if (accepts || (window != Window::kLatest && !was_judged(*before_, window) &&
                      !was_judged(*after_, window)))
        continue;
      judge_move(estimate_of(gap_in(*before_, window)), estimate_of(gap_in(*after_, window)), 1.5,
                 fmt::format(" in the {} window", name_of(window)));
    }
  }

  // A leak that is renamed, or hidden behind another, leaves its score with the model.
  void look_for_moved_leak() {
    const LeakageEstimate change = diff_.difference.value_or(LeakageEstimate());
    const double gain = diff_.after.score_left.value_or(0) - diff_.before.score_left.value_or(0);
    Names added;
    std::ranges::copy_if(
        features_, std::inserter(added, added.end()), [&](const std::string& name) {
          const ColumnRecord* then = record_of(*before_, name);
          const ColumnRecord* now = record_of(*after_, name);
          const bool stronger =
              !then || !now ||
              now->score_alone.value_or(0) > then->score_alone.value_or(0) + 2 * kSameStrength;
          return stronger && !new_suspects_.contains(name);
        });
    if (change.high >= 0 || gain < std::max(0.02, -change.value / 3) || added.empty() ||
        !worse_.empty())
      return;
    unlike_.push_back(
        fmt::format("The leakage fell by {:.4f}, but the score that is left rose by {:.4f}. The "
                    "leak may have moved into {}.",
                    -change.value, gain, list_of(added)));
  }

  void conclude() {
    if (!unlike_.empty()) {
      diff_.change = Change::kNotComparable;
      diff_.reasons = unlike_;
    } else if (!worse_.empty()) {
      diff_.change = Change::kWorse;
      diff_.reasons = worse_;
    } else if (better_.empty() && diff_.silenced.empty()) {
      diff_.reasons = {steady_};
    } else if (looser_.empty() && diff_.silenced.empty()) {
      diff_.change = Change::kBetter;
      diff_.reasons = better_;
    } else {
      diff_.change = Change::kNoBetter;
      diff_.reasons = {better_.empty() ? steady_ : better_.front()};
      diff_.reasons.insert(diff_.reasons.end(), looser_.begin(), looser_.end());
    }
    diff_.reasons.erase(std::ranges::unique(diff_.reasons).begin(), diff_.reasons.end());
  }

  const Report* before_;
  const Report* after_;
  Names old_suspects_;
  Names new_suspects_;
  Names features_;  // Of the new audit.
  Names wavering_;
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
