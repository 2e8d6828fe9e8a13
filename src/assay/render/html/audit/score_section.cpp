#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/render/html/audit/sections.h"
#include "assay/render/html/row_chart.h"
#include "assay/render/score_steps.h"

namespace assay::html {
namespace {

std::string_view explain_metric(const MetricName& metric) {
  if (metric.key == "r2") {
    return "R2 is the part of the target's variation that the model explains: 1 is perfect, 0 is "
           "no better than the average, and below 0 is worse.";
  }
  return metric.key == "macro_auc"
             ? "Macro AUC is how well the model tells each class from the rest, on average: 1 is "
               "perfect and 0.5 is a coin toss."
             : "AUC is the chance that the model ranks a positive row above a negative one: 1 is "
               "perfect and 0.5 is a coin toss.";
}

Mark mark_of_fall(ScoreStep::Kind kind) {
  if (kind == ScoreStep::Kind::kFolds) return Mark::kPale;
  return kind == ScoreStep::Kind::kWithoutForbidden ? Mark::kStripes : Mark::kDots;
}

Markup steps_chart(std::span<const ScoreStep> steps, const MetricName& metric) {
  const std::string label(metric.label);
  const double chance = score_of_chance(metric);
  Figure figure{
      "steps",
      steps.size() > 1 ? "From the believed score to the score that is left" : "The score",
      fmt::format("Bars of the {} at each step, from {} to {}.", label,
                  spell_score(steps.front().score), spell_score(steps.back().score)),
      {{Mark::kSolid, "Score"},
       {Mark::kPale, "Lost to a stricter test"},
       {Mark::kStripes, "Lost with the forbidden columns"},
       {Mark::kDots, "Lost with the suspects"}},
      {{"Step", label, "Fall", "95% interval"}}};
  figure.note =
      fmt::format("{} Your own model may lean on a leak more, or less.", explain_metric(metric));
  std::vector<ChartRow> rows;
  for (const ScoreStep& step : steps) {
    ChartRow& row = rows.emplace_back(ChartRow{step.label, spell_score(step.score)});
    row.marks.push_back({Mark::kSolid, chance, step.score});
    if (step.fall && *step.fall > 0) {
      row.marks.push_back({mark_of_fall(step.kind), step.score, step.score + *step.fall});
    }
    figure.numbers.rows.push_back({step.label, spell_score(step.score),
                                   step.fall ? spell_score(*step.fall) : "", step.interval});
  }
  const Axis axis = axis_for_rows(
      rows, {1}, fmt::format("{}; bars start at {}, which is no skill", label, chance));
  return row_chart(figure, rows, axis, chance);
}

Markup windows_chart(const Audit& audit) {
  if (audit.measurements.size() < 2 || audit.measurements.front().attribution.shares.empty())
    return {};
  Figure figure{"windows",
                "The leakage, measured in different stretches of time",
                "Bars of what the forbidden columns add in each window, with 95% intervals.",
                {{Mark::kStripes, "Leakage"}, {Mark::kWhisker, "95% interval"}},
                {{"Window", "With", "Without", "Leakage, and 95% interval"}}};
  std::vector<ChartRow> rows;
  for (const Measurement& window : audit.measurements) {
    const Gap& gap = window.gap;
    const std::string_view name = window_in_plain_words(window.window);
    const bool decides = window.window == audit.measurements[audit.decisive].window;
    rows.push_back({fmt::format("{}{}", name, decides ? " (decides)" : ""),
                    spell_score(gap.leakage),
                    {{Mark::kStripes, 0, gap.leakage}, {Mark::kWhisker, gap.low, gap.high}}});
    figure.numbers.rows.push_back(
        {name + wrap("small", window.span) + wrap("small", count_of(gap.rows, "row")),
         spell_score(gap.with_forbidden), spell_score(gap.deployable),
         spell_score(gap.leakage) + wrap("small", spell_interval(gap))});
  }
  const Axis axis =
      axis_for_rows(rows, {kLeastLeakageAxis}, fmt::format("Leakage, in {}", audit.metric.label));
  figure.note =
      "A leak that began lately, or was filled in afterwards, can hide in the pooled folds. The "
      "verdict rests on another window only if that has a leak of its own.";
  return row_chart(figure, rows, axis, 0);
}

std::string explain_damage(const Measurement& decisive) {
  const Gap& gap = decisive.gap;
  if (!gap.headroom_share || gap.low <= 0) return {};
  return fmt::format(
      "{}he forbidden columns close {:.1f}% of the distance from {} to a perfect score. The damage "
      "is rated {}.",
      decisive.window == Window::kPooled ? "T" : "In the window that decides, t",
      100 * *gap.headroom_share, spell_score(gap.deployable), name_of(decisive.damage));
}

}  // namespace

Section score_section(const Audit& audit, const Report& report) {
  const std::vector<ScoreStep> steps = score_steps_of(report);
  if (steps.empty()) return {};
  const bool any_forbidden = !audit.measurements.front().attribution.shares.empty();
  const std::string lead = fmt::format(
      "Assay fitted its own model and scored it on rows that it had not seen.{}{}",
      steps.size() > 1 ? " From the believed score, each step takes away one thing that a model in "
                         "use may not have."
                       : "",
      any_forbidden
          ? " Forbidden columns are those declared to be unknown when the prediction is made."
          : "");
  const Measurement& decisive = audit.measurements[audit.decisive];
  const Markup pooled = steps_chart(steps, audit.metric);
  const Markup damage = paragraph(explain_damage(decisive));
  const Markup windows = windows_chart(audit);
  const Markup charts =
      decisive.window == Window::kPooled
          ? pooled + damage + windows
          : windows + damage +
                paragraph("The scores below are of the pooled folds, which understate this leak.") +
                pooled;
  return {"score", "How much of the score is real", paragraph(lead) + charts};
}

}  // namespace assay::html
