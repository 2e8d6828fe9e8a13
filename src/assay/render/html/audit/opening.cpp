#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/render/advice.h"
#include "assay/render/html/audit/sections.h"
#include "assay/render/score_steps.h"
#include "assay/render/sentences.h"

namespace assay::html {
namespace {

// A pass that measured no score must not look like a clearance.
Tone tone_of_verdict(const Report& report) {
  if (report.outcome() == Outcome::kBlock || (report.gate && report.gate->triggered())) {
    return Tone::kBad;
  }
  if (report.outcome() == Outcome::kReview || !report.complete) return Tone::kWarning;
  return report.audit && report.audit->verdict == Verdict::kTrusted ? Tone::kGood : Tone::kNeutral;
}

std::string_view word_for_badge(const Report& report) {
  if (report.outcome() != Outcome::kBlock && report.gate && report.gate->triggered())
    return "over the limit";
  return report.kind == "audit-plan" && report.complete ? "dry run" : name_of(report.outcome());
}

// Alone, CERTIFIED reads as praise.
const char* gloss_of_evidence(const Audit& audit) {
  if (audit.measurements.empty()) return " (no score measured)";
  const bool any_forbidden = !audit.measurements.front().attribution.shares.empty();
  return audit.tier == Tier::kCertify && any_forbidden ? " (tested against chance)" : " (measured)";
}

Markup verdict_box(const Report& report) {
  const Tone tone = tone_of_verdict(report);
  Markup labels = badge(tone, word_for_badge(report));
  if (const std::optional<Audit>& audit = report.audit) {
    labels += " " + wrap("span", "Verdict " + wrap("b", name_of(audit->verdict))) + " " +
              wrap("span", "Evidence " + wrap("b", evidence_level(audit->tier)) +
                               gloss_of_evidence(*audit));
  }
  Markup box = wrap("p", "labels", labels) + wrap("h1", verdict_in_plain_words(report)) +
               paragraph(reason_for_verdict(report));
  if (report.gate) box += paragraph(fmt::format("Gate: {}.", describe_gate(*report.gate)));
  return wrap("div", "verdict " + class_of(tone), box);
}

KeyFigure figure_of_gap(const char* label, std::string_view remark, const Gap& gap) {
  return {label, spell_score(gap.leakage),
          fmt::format("{}; 95% interval {}", remark, spell_interval(gap))};
}

std::vector<KeyFigure> figures_of_scores(const Audit& audit, std::span<const ScoreStep> steps) {
  if (steps.empty()) return {};
  const auto named = [&](const char* word) {
    return fmt::format("{} {}", word, audit.metric.label);
  };
  const Measurement& pooled = audit.measurements.front();
  const Measurement& decisive = audit.measurements[audit.decisive];
  const bool any_forbidden = !pooled.attribution.shares.empty();
  const bool any_suspect = steps.back().kind == ScoreStep::Kind::kWithoutSuspects;
  std::vector<KeyFigure> figures = {{named("Believed"), spell_score(steps.front().score),
                                     "As usually measured: every column, rows shuffled"}};
  const bool has_stricter_folds = audit.scheme != FoldScheme::kStratified;
  // In this order, the three in the middle read as the subtraction that the headline quotes.
  if (any_forbidden && has_stricter_folds) {
    std::string_view tested =
        audit.scheme == FoldScheme::kCopiesTogether ? "new rows" : "later periods";
    if (audit.scheme == FoldScheme::kGrouped) tested = "new entities";
    figures.push_back({"Strictly tested", spell_score(pooled.gap.with_forbidden),
                       fmt::format("Every column, on {}", tested)});
  }
  if (any_forbidden && decisive.window == Window::kPooled) {
    figures.push_back(figure_of_gap(
        "Leakage", pooled.gap.low > 0 ? "Owed to forbidden columns" : "Not clearly above zero",
        pooled.gap));
  }
  if (any_forbidden || has_stricter_folds) {
    figures.push_back({named("Deployable"), spell_score(pooled.gap.deployable),
                       any_suspect ? "With the suspects still in, so it may be too high"
                                   : "To expect in use, if nothing else leaks"});
  }
  if (any_suspect && !any_forbidden && audit.suspected_leakage) {
    figures.push_back(figure_of_gap("In doubt", "Owed to suspects", *audit.suspected_leakage));
  }
  if (any_suspect) {
    figures.push_back({"Without suspects", spell_score(steps.back().score),
                       "To expect in use, if all of them leak"});
  }
  if (decisive.window != Window::kPooled) {
    figures.push_back(
        figure_of_gap("Hidden leakage", window_in_plain_words(decisive.window), decisive.gap));
  }
  return figures;
}

Markup what_to_do(const Report& report) {
  Markup items;
  for (const auto& [text, finding] : next_steps_for(report)) {
    Markup item = prose(text);
    if (finding) {
      item +=
          " " + wrap("small", "pointer",
                     suspect_behind(*finding, report) ? link_to(kLinesId, "Lines to paste")
                                                      : link_to(id_of(*finding, report), "Why"));
    }
    items += wrap("li", item);
  }
  return wrap("h2", "What to do") + wrap("ol", items);
}

Markup limits_in_brief(const Report& report) {
  constexpr size_t kMostShown = 6;
  Markup items;
  for (size_t i = 0; i < std::min(report.not_checked.size(), kMostShown); ++i) {
    items += " " + prose(report.not_checked[i].what) + ".";
  }
  if (report.not_checked.size() > kMostShown) {
    items += fmt::format(" And {} more.", report.not_checked.size() - kMostShown);
  }
  Markup box;
  if (!items.empty())
    box += wrap("p", wrap("b", link_to(kNotCheckedId, "Not checked") + ":") + items);
  size_t silenced = 0;
  for (const Ignored& entry : report.ignored) silenced += entry.findings.size();
  if (silenced > 0) {
    box += wrap("p", wrap("b", link_to("ignored", "Ignored") + ":") +
                         fmt::format(" {} silenced {}.", report.code ? "Comments" : "The config",
                                     count_of(silenced, "finding")));
  }
  return box.empty() ? box : wrap("div", "callout", box);
}

}  // namespace

Markup opening_of(const Report& report) {
  Markup opening = verdict_box(report);
  if (report.audit)
    opening += key_figures(figures_of_scores(*report.audit, score_steps_of(report)));
  return opening + what_to_do(report) + limits_in_brief(report);
}

}  // namespace assay::html
