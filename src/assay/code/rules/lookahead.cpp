#include <fmt/core.h>

#include "assay/code/rules/trials.h"

namespace assay::code {
namespace {

Charge charge_of_lead(const Mark& mark, bool certain, const Related& story) {
  const std::string step = mark.name == "rolling" ? "A centred window" : "A negative " + mark.name;
  return {.site = mark.site,
          .severity = certain ? Severity::kCritical : Severity::kMedium,
          .basis = certain ? Basis::kProved : Basis::kSuspected,
          .message = fmt::format("{} takes values from later rows, and {} the features.", step,
                                 certain ? "reaches" : "may reach"),
          .related = story,
          .evidence = {{"step", mark.name}}};
}

Charge charge_of_backfill(const Mark& mark, bool is_in_time, const Related& story) {
  return {.site = mark.site,
          .severity = is_in_time ? Severity::kHigh : Severity::kMedium,
          .basis = Basis::kSuspected,
          .message = fmt::format("{} gives a feature values from later rows. If the rows are in "
                                 "order of time, those were not yet known.",
                                 mark.name == "fillna" ? "A backward fill" : mark.name),
          .remedy = "Use earlier rows alone: fill forward, or smooth with a trailing window.",
          .related = story,
          .evidence = {{"step", mark.name}}};
}

void charge_later_rows(const Fit& fit, const Related& story, std::vector<Charge>& charges) {
  using enum Mark::Kind;
  if (fit.site == nullptr) return;  // Any of its columns may be the label.
  const Marks features = marks_on(fit.features);
  const Marks labels = fit.labels ? marks_on(*fit.labels) : Marks();
  const bool is_in_time = fit.features.is_in_time || labels.has(kLaterRows) ||
                          features.has(kEarlierRows) || features.has(kLaterRows) ||
                          features.has(kDate);
  for (const auto& [mark, certain] : features) {
    if (mark->kind == kBackfill) charges.push_back(charge_of_backfill(*mark, is_in_time, story));
    // Where we cannot tell which columns were picked, the one that made the label was left out.
    if (mark->kind == kLaterRows && (certain || !labels.has(mark))) {
      charges.push_back(charge_of_lead(*mark, certain, story));
    }
  }
}

std::vector<Charge> check_lookahead(const Trace& trace) {
  std::vector<Charge> charges;
  std::vector<bool> was_tried(trace.fits.size());
  for (const Trial& trial : trace.trials) {
    const Fit& fit = trace.fits[trial.fit];
    was_tried[trial.fit] = true;
    charge_later_rows(fit, story_of(trace, trial), charges);
    const std::optional<Cut>& split = trial.split;
    if (!split || !split->shuffled || split->by_group ||
        tried_on(trace, trial) != TriedOn::kHeldOutRows) {
      continue;
    }
    const Marks lags = marks_on(fit.features).only(Mark::Kind::kEarlierRows);
    if (lags.empty()) continue;
    Related story = story_of(trace, trial);
    story.insert(story.begin(), {"lag", lags.begin()->mark->site});
    charges.push_back(
        {.site = split->shuffled_at != nullptr ? split->shuffled_at : split->site,
         .severity = Severity::kHigh,
         .basis = Basis::kSuspected,
         .message = "Rows with lagged features are split at random, so the model trains on the "
                    "neighbours and the future of the rows that it is evaluated on.",
         .remedy = "Split by time: shuffle=False, a cut-off date, or TimeSeriesSplit.",
         .related = std::move(story)});
  }
  for (size_t fit = 0; fit < trace.fits.size(); ++fit) {
    if (!was_tried[fit] && !trace.fits[fit].only_transforms) {
      charge_later_rows(trace.fits[fit], {{"fit", trace.fits[fit].site}}, charges);
    }
  }
  return charges;
}

}  // namespace

constexpr CodeRule kLookahead{
    {.code = "CODE_LOOKAHEAD",
     .category = Category::kCode,
     .severity = Severity::kCritical,
     .finds = "A negative shift, a centred window or a backward fill that reaches the features, or "
              "a shuffled split of lagged data.",
     .why = "At prediction time the later rows do not exist. A shift that only builds the label is "
            "right, and passes.",
     .remedy = "Use the present and earlier rows alone: a positive shift, or a trailing window."},
    check_lookahead};

}  // namespace assay::code
