#include <array>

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

Markup verdict_box(const Report& report) {
  const Tone tone = tone_of_verdict(report);
  const bool over_limit = report.gate && report.gate->triggered();
  Markup labels = badge(tone, over_limit && report.outcome() != Outcome::kBlock
                                  ? "over the limit"
                                  : name_of(report.outcome()));
  if (const std::optional<Audit>& audit = report.audit) {
    labels += " " + wrap("span", "Verdict " + wrap("b", name_of(audit->verdict))) + " " +
              wrap("span", "Evidence " + wrap("b", evidence_level(audit->tier)));
  }
  Markup box = wrap("p", "labels", labels) + wrap("h1", verdict_in_plain_words(report)) +
               paragraph(reason_for_verdict(report));
  if (report.gate) box += paragraph(fmt::format("Gate: {}.", describe_gate(*report.gate)));
  return wrap("div", "verdict " + class_of(tone), box);
}

std::vector<KeyFigure> figures_of_scores(const Audit& audit, std::span<const ScoreStep> steps) {
  if (steps.empty()) return {};
  const auto named = [&](const char* word) { return fmt::format("{} {}", word, audit.metric.label); };
  const Measurement& pooled = audit.measurements.front();
  const Measurement& decisive = audit.measurements[audit.decisive];
  const bool any_forbidden = !pooled.attribution.shares.empty();
  const bool any_suspect = steps.back().kind == ScoreStep::Kind::kWithoutSuspects;
  std::vector<KeyFigure> figures = {{named("Believed"), spell_score(steps.front().score),
                                     "As usually measured: every column, rows shuffled"}};
  if (any_forbidden || audit.scheme != FoldScheme::kStratified) {
    figures.push_back({named("Deployable"), spell_score(pooled.gap.deployable),
                       any_suspect ? "To expect in use, if the suspects are innocent"
                                   : "To expect in use, if no other column leaks"});
  }
  if (any_suspect) {
    figures.push_back({"Without the suspects", spell_score(steps.back().score),
                       "To expect in use, if all of them leak"});
  }
  if (any_forbidden) {
    figures.push_back(
        {decisive.window == Window::kPooled ? "Leakage" : "Hidden leakage",
         spell_score(decisive.gap.leakage),
         fmt::format("{}; 95% interval {}",
                     decisive.window == Window::kPooled ? "Owed to forbidden columns"
                                                        : window_in_plain_words(decisive.window),
                     spell_interval(decisive.gap))});
  } else if (any_suspect) {
    figures.push_back({"In doubt", spell_score(steps.back().fall.value_or(0)),
                       "Owed to the suspects; 95% interval " + steps.back().interval});
  }
  return figures;
}

Markup what_to_do(const Report& report) {
  Markup items;
  for (const auto& [text, finding] : next_steps_for(report)) {
    Markup item = prose(text);
    if (finding) {
      item += " " + wrap("small", suspect_behind(*finding, report)
                                      ? link_to(kLinesId, "Lines to paste")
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
  if (!items.empty()) box += wrap("p", wrap("b", link_to(kNotCheckedId, "Not checked") + ":") + items);
  size_t silenced = 0;
  for (const Ignored& entry : report.ignored) silenced += entry.findings.size();
  if (silenced > 0) {
    box += wrap("p", wrap("b", link_to("ignored", "Ignored") + ":") +
                         fmt::format(" The config silenced {}.", count_of(silenced, "finding")));
  }
  return box.empty() ? box : wrap("div", "callout", box);
}

}  // namespace

Markup opening_of(const Report& report) {
  Markup opening = verdict_box(report);
  if (report.audit) opening += key_figures(figures_of_scores(*report.audit, score_steps_of(report)));
  return opening + what_to_do(report) + limits_in_brief(report);
}

}  // namespace assay::html
