#include <algorithm>

#include <fmt/ranges.h>

#include "assay/base/text.h"
#include "assay/render/html/audit/sections.h"
#include "assay/render/html/histogram.h"
#include "assay/render/score_steps.h"

namespace assay::html {
namespace {

std::string explain_channel(const NullChannel& channel) {
  const std::string shuffles = count_of(channel.draws.size(), "shuffle");
  if (channel.stopped_early) {
    return fmt::format(
        "It stopped after {}, which came too close to the observed value, or passed it, for more "
        "to confirm a leak (p = {:.4f}).{}",
        shuffles, channel.p_value,
        channel.name == "within_entity"
            ? " This test cannot see a leak that is constant within an entity."
            : "");
  }
  return fmt::format(
      "Over {}, p = {:.4f} and NSL = {:.2f}. To confirm a leak, p must be below 0.01 and NSL at "
      "least 1. NSL is how far the observed value lies beyond the shuffles, in units of their "
      "spread.",
      shuffles, channel.p_value, channel.nsl);
}

std::string title_of_channel(const NullChannel& channel) {
  return fmt::format("Shuffled {}: {}",
                     channel.name == "within_entity" ? "within each entity" : "across all rows",
                     channel.confirmed ? "confirms a leak" : "does not confirm a leak");
}

Markup channel_chart(const NullChannel& channel, size_t number, double observed, const Axis& axis) {
  const std::string account = explain_channel(channel);
  Figure figure{fmt::format("null-{}", number),
                title_of_channel(channel),
                fmt::format("A histogram of the shuffles' leakage, beside the observed {}. {}",
                            spell_score(observed), account),
                {{Mark::kPale, "Count of shuffles"}},
                {{"The leakage of each shuffle, in order"}},
                account};
  figure.numbers.rows.push_back({fmt::format("{:.6f}", fmt::join(channel.draws, ", "))});
  return histogram(figure, channel.draws, {observed, "Observed " + spell_score(observed)}, axis);
}

std::string explain_stability(std::span<const Verdict> verdicts) {
  if (verdicts.empty()) return {};
  return fmt::format("The test was run under {} seeds, and {} of them give {}. The first is shown.",
                     verdicts.size(), std::ranges::count(verdicts, verdicts.front()),
                     name_of(verdicts.front()));
}

}  // namespace

Section null_section(const Audit& audit) {
  if (audit.measurements.empty()) return {};
  const Measurement& window = audit.measurements[audit.decisive];
  if (window.attribution.shares.empty() || window.nulls.empty() ||
      window.nulls.front().channels.empty())
    return {};
  const NullTest& test = window.nulls.front();
  const double observed = window.gap.leakage;
  std::vector<double> values = {0, observed};
  for (const NullChannel& channel : test.channels) {
    values.insert(values.end(), channel.draws.begin(), channel.draws.end());
  }
  const Axis axis = axis_over(values, fmt::format("Leakage, in {}", audit.metric.label));
  Markup body = wrap(
      "p", wrap("b", test.confirmed ? "No. " : "It could. ") +
               "Assay shuffled the forbidden columns, which breaks their tie to the target, and "
               "measured the leakage again. A real leak stands clear of the shuffles" +
               (test.channels.size() > 1 ? " in at least one of these tests." : "."));
  body += paragraph(explain_stability(audit.verdicts_by_seed));
  size_t number = 0;
  // The test that settles the question comes first.
  for (const bool confirmed : {true, false}) {
    for (const NullChannel& channel : test.channels) {
      if (channel.confirmed != confirmed) continue;
      body += test.confirmed && channel.stopped_early
                  ? footnote(title_of_channel(channel) + ". " + explain_channel(channel))
                  : channel_chart(channel, ++number, observed, axis);
    }
  }
  return {"noise", "Could the leakage be chance?", body};
}

}  // namespace assay::html
