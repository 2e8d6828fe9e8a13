#include "assay/code/check.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/code/ignore.h"
#include "assay/code/project.h"
#include "assay/code/rules/trials.h"
#include "assay/code/syntax/parse.h"

namespace assay {
namespace code {
namespace {

const std::array kCodeRules = {&kFitBeforeSplit, &kResampleBeforeSplit, &kTrainTestOverlap,
                               &kTestSetReused,  &kRefitOnTest,         &kTargetInFeatures,
                               &kLookahead};

// A script is followed once for each arm of the branches that cannot be joined, up to this.
constexpr size_t kMostPaths = 8;

struct Verdict {
  Finding finding;
  std::optional<std::string> ignored_because;
};

// One finding a line and rule: the gravest, and of those the first.
using Verdicts = std::map<std::pair<Location, std::string_view>, Verdict>;

struct Checked {
  Verdicts verdicts;
  std::set<Evaluation> evaluations;
  std::vector<NotChecked> not_checked;
  bool fits = false;
  bool complete = true;
};

Verdict verdict_of(const Rule& rule, Charge charge) {
  Finding finding{.rule = &rule,
                  .severity = charge.severity,
                  .basis = charge.basis,
                  .columns = std::move(charge.columns),
                  .message = std::move(charge.message),
                  .evidence = std::move(charge.evidence),
                  .remediation = std::move(charge.remedy),
                  .location = location_of(*charge.site)};
  std::set<Location> shown{location_of(*charge.site)};
  for (const auto& [role, node] : charge.related) {
    if (node == nullptr) continue;
    Location location = location_of(*node);
    // A cross-validation is split, fit and evaluation in one line.
    if (!finding.related.empty() && finding.related.back().location == location &&
        role != "called from") {
      finding.related.back().role = role;
    } else if (shown.insert(location).second) {
      finding.related.push_back({std::string(role), std::move(location)});
    }
  }
  return {std::move(finding), reason_to_ignore(*charge.site, rule)};
}

void keep_gravest(Verdicts& verdicts, const Verdicts::key_type& key, Verdict verdict) {
  const auto [entry, is_new] = verdicts.try_emplace(key, verdict);
  if (!is_new && verdict.finding.severity > entry->second.finding.severity) {
    entry->second = std::move(verdict);
  }
}

void add_new(std::vector<NotChecked>& entries, std::span<const NotChecked> more,
             std::set<std::string>& seen) {
  for (const NotChecked& entry : more) {
    if (seen.insert(entry.what + entry.reason).second) entries.push_back(entry);
  }
}

void judge(const Trace& trace, Checked& checked) {
  for (const CodeRule* rule : kCodeRules) {
    std::map<const Node*, Severity> gravest;
    for (Charge& charge : rule->check(trace)) {
      const auto [entry, is_new] = gravest.try_emplace(charge.site, charge.severity);
      if (!is_new && entry->second >= charge.severity) continue;
      entry->second = charge.severity;
      const std::pair key(location_of(*charge.site), rule->rule.code);
      keep_gravest(checked.verdicts, key, verdict_of(rule->rule, std::move(charge)));
    }
  }
  std::set<size_t> scored;
  for (const Trial& trial : trace.trials) {
    if (trial.use >= Trial::Use::kMonitored) scored.insert(trial.prediction);
  }
  for (const Trial& trial : trace.trials) {
    const bool is_score = trial.use >= Trial::Use::kMonitored;
    if (trial.site == nullptr) continue;
    if (!is_score && (scored.contains(trial.prediction) || trial.use == Trial::Use::kCompared)) {
      continue;
    }
    checked.evaluations.insert({location_of(*trial.site), location_of(*trace.fits[trial.fit].site),
                                is_score, tried_on(trace, trial)});
  }
  checked.fits |=
      std::ranges::any_of(trace.fits, [](const Fit& fit) { return fit.site != nullptr; });
  checked.complete &= trace.complete;
}

Checked check_script(const Script& script, const Project& project) {
  const std::unique_ptr<Program> program = parse(script);
  Checked checked;
  std::set<std::string> said;
  add_new(checked.not_checked, program->not_checked, said);
  checked.complete =
      program->complete && (!program->statements.empty() || program->not_checked.empty());
  if (!project.may_fit_a_model(*program)) return checked;
  for (size_t path = 0; path < kMostPaths; ++path) {
    Interpreter interpreter(*program, project, path);
    interpreter.run();
    judge(interpreter.trace, checked);
    add_new(checked.not_checked, interpreter.trace.not_checked, said);
    if (interpreter.trace.skipped_unit_tests) {
      add_new(
          checked.not_checked,
          {{{"Unit tests", "Functions named test... in test_*.py and *_test.py were left out."}}},
          said);
    }
    if (!interpreter.has_other_paths() || !interpreter.trace.complete) return checked;
  }
  checked.not_checked.push_back(
      {script.path, fmt::format("A branch has more than {} arms that make different data or "
                                "models. What comes after it was followed for the first {}.",
                                kMostPaths, kMostPaths)});
  return checked;
}

size_t count_lines(const Script& script) {
  size_t lines = 0;
  for (const auto& cell : script.cells) {
    lines += std::ranges::count(cell.text, '\n') +
             (cell.text.empty() || cell.text.ends_with('\n') ? 0 : 1);
  }
  return lines;
}

}  // namespace
}  // namespace code

std::vector<const Rule*> code_rules() {
  std::vector<const Rule*> rules;
  rules.reserve(code::kCodeRules.size());
  for (const code::CodeRule* rule : code::kCodeRules) rules.push_back(&rule->rule);
  return rules;
}

void check_scripts(std::span<const Script> scripts, Report& report) {
  const code::Project project(scripts);
  std::vector<code::Checked> results(scripts.size());
  parallel_for(scripts.size(),
               [&](size_t at) { results[at] = code::check_script(scripts[at], project); });

  CodeSummary summary{.files = scripts.size()};
  code::Verdicts verdicts;
  std::set<Evaluation> evaluations;
  std::vector<NotChecked> not_checked;
  std::set<std::string> said;
  for (size_t at = 0; at < scripts.size(); ++at) {
    code::Checked& checked = results[at];
    for (auto& [key, verdict] : checked.verdicts) {
      code::keep_gravest(verdicts, key, std::move(verdict));
    }
    evaluations.merge(checked.evaluations);
    code::add_new(not_checked, checked.not_checked, said);
    summary.lines += code::count_lines(scripts[at]);
    summary.files_that_fit += checked.fits ? 1 : 0;
    report.complete &= checked.complete;
  }
  std::vector<Finding> findings;
  for (auto& [key, verdict] : verdicts) {
    if (verdict.ignored_because) {
      report.ignored.push_back(
          {verdict.finding.rule, "", *verdict.ignored_because, {verdict.finding}});
    } else {
      findings.push_back(std::move(verdict.finding));
    }
  }
  if (summary.files_that_fit == 0) {
    not_checked.push_back({"Leaks into a model", "No fit of a model was recognised in this code."});
  }
  summary.evaluations = {evaluations.begin(), evaluations.end()};
  report.add(findings, not_checked);
  report.code = std::move(summary);
}

}  // namespace assay
