#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/render/html/audit/sections.h"
#include "assay/render/html/row_chart.h"
#include "assay/render/score_steps.h"

namespace assay::html {
namespace {

constexpr size_t kMostSharesDrawn = 10;
constexpr size_t kMostPocketsDrawn = 6;

void add_shares(std::span<const ColumnShare> shares, std::vector<ChartRow>& rows,
                TextTable& numbers) {
  const auto add_row = [&](std::string label, double leakage) {
    rows.push_back({std::move(label), spell_score(leakage), {{Mark::kStripes, 0, leakage}}});
  };
  const size_t drawn = shares.size() > kMostSharesDrawn + 1 ? kMostSharesDrawn : shares.size();
  for (const ColumnShare& share : shares.first(drawn)) add_row(quote(share.column), share.leakage);
  double rest = 0;
  for (const ColumnShare& share : shares.subspan(drawn)) rest += share.leakage;
  if (drawn < shares.size())
    add_row(fmt::format("The other {} forbidden", shares.size() - drawn), rest);
  for (const ColumnShare& share : shares) {
    numbers.rows.push_back(
        {user_name(share.column) + wrap("small", "forbidden"), spell_score(share.leakage), "", ""});
  }
}

// The count of those that have no price.
size_t add_suspects(std::span<const Suspect> suspects, std::vector<ChartRow>& rows,
                    TextTable& numbers) {
  size_t unpriced = 0;
  for (const Suspect& suspect : suspects) {
    if (!suspect.cost) {
      ++unpriced;
      continue;
    }
    const Gap& cost = *suspect.cost;
    const std::string names = quote_all(suspect.columns);
    std::string how = suspect.basis == Basis::kProved ? "proved to leak" : "suspect";
    if (suspect.window == Window::kAcrossTime) how += ", in folds that mix the periods";
    if (suspect.beside_the_others) how += ", beside the other suspects";
    rows.push_back({names,
                    spell_score(cost.leakage),
                    {{Mark::kDots, 0, cost.leakage}, {Mark::kWhisker, cost.low, cost.high}}});
    numbers.rows.push_back(
        {prose(names) + wrap("small", how),
         spell_score(cost.leakage) + wrap("small", "95%: " + spell_interval(cost)),
         spell_score(cost.with_forbidden), spell_score(cost.deployable)});
  }
  return unpriced;
}

std::string explain_shares(const Measurement& window) {
  const std::vector<ColumnShare>& shares = window.attribution.shares;
  if (shares.empty()) return {};
  std::string text;
  if (window.window != Window::kPooled) {
    text = fmt::format("Shares are of the window that decides: {}.",
                       lower_ascii(window_in_plain_words(window.window)));
  }
  if (shares.size() > 1) {
    text += fmt::format(
        " The forbidden columns' shares add up to the leakage of {}; those that carry the same "
        "leak split it.",
        spell_score(window.gap.leakage));
  }
  if (shares.back().leakage < 0)
    text += " Below zero, the model scored less with the column than without.";
  if (window.attribution.sampled_orders > 0)
    text += " With so many columns, the shares are estimates.";
  return text;
}

Markup worth_chart(const Audit& audit) {
  const Measurement* window =
      audit.measurements.empty() ? nullptr : &audit.measurements[audit.decisive];
  Figure figure{"worth",
                "What each column adds to the score",
                "Bars of each forbidden column's share of the leakage, and of each suspect's cost "
                "with its 95% interval.",
                {{Mark::kStripes, "Forbidden column"},
                 {Mark::kDots, "Suspect"},
                 {Mark::kWhisker, "95% interval"}},
                {{"Column", "Adds", "With", "Without"}}};
  std::vector<ChartRow> rows;
  if (window) add_shares(window->attribution.shares, rows, figure.numbers);
  // A lone share is the whole leakage, and so has its interval.
  if (window && rows.size() == 1)
    rows.front().marks.push_back({Mark::kWhisker, window->gap.low, window->gap.high});
  const size_t unpriced = add_suspects(audit.suspects, rows, figure.numbers);
  const Axis axis =
      axis_for_rows(rows, {kLeastLeakageAxis}, fmt::format("{} added", audit.metric.label));
  if (window) figure.note = explain_shares(*window);
  if (audit.suspects.size() > unpriced + 1) {
    figure.note += " Suspects are priced one at a time, so their costs overlap and do not add up.";
  }
  Markup chart = row_chart(figure, rows, axis, 0);
  if (unpriced > 0) {
    chart += footnote(fmt::format("No cost was measured for {}; the findings name them all.",
                                  count_of(unpriced, "suspect")));
  }
  return chart;
}

template <class Value>
const Value* evidence_named(const Finding& finding, std::string_view name) {
  const auto found = std::ranges::find(finding.evidence, name, &Evidence::value_type::first);
  return found == finding.evidence.end() ? nullptr : std::get_if<Value>(&found->second);
}

Markup pocket_chart(const Finding& finding, const DataSummary& data, size_t number) {
  const auto* where = evidence_named<std::string>(finding, "where");
  const auto* label = evidence_named<std::string>(finding, "label");
  const auto* size = evidence_named<size_t>(finding, "rows");
  const auto* exceptions = evidence_named<size_t>(finding, "exceptions");
  const auto* expected = evidence_named<double>(finding, "expected_exceptions");
  if (!where || !label || !size || !exceptions || !expected || *size == 0) return {};
  Figure figure{fmt::format("pocket-{}", number),
                fmt::format("Where {}: how many rows have {}", *where, *label),
                "Bars of the label's rate in these rows, as seen and as the other columns predict.",
                {},
                {{"Rows", "With the label", "Of", "Rate"}}};
  std::vector<ChartRow> rows;
  const auto add_rate = [&](const std::string& name, Mark mark, double count, size_t of) {
    const double rate = 100 * count / static_cast<double>(of);
    rows.push_back({name, fmt::format("{:.1f}%", rate), {{mark, 0, rate}}});
    figure.numbers.rows.push_back(
        {name, fmt::format("{:.10g}", count), with_commas(of), rows.back().amount});
  };
  const auto inside = static_cast<double>(*size);
  add_rate("Seen in these " + count_of(*size, "row"), Mark::kDots,
           inside - static_cast<double>(*exceptions), *size);
  add_rate("Predicted by the other columns", Mark::kSolid, inside - *expected, *size);
  if (!data.positive.empty() && data.rows > 0) {
    const bool positive = label->ends_with(" = " + quote(data.positive));
    add_rate("Seen in the whole table", Mark::kPale,
             static_cast<double>(positive ? data.positives : data.rows - data.positives),
             data.rows);
  }
  return row_chart(figure, rows, axis_for_rows(rows, {100}, "Percent of rows"), 0);
}

Markup pocket_charts(const Report& report) {
  Markup charts;
  size_t drawn = 0;
  for (const Finding& finding : report.findings) {
    if (finding.rule->code != "PURE_POCKET" || drawn == kMostPocketsDrawn) continue;
    charts += pocket_chart(finding, report.data, ++drawn);
  }
  if (charts.empty()) return charts;
  return wrap("h3", "Pockets that give the answer away") +
         paragraph(
             "Rows whose labels agree far more than the other columns can explain are a sign "
             "that a column was filled in after the outcome.") +
         charts;
}

}  // namespace

Section causes_section(const Audit& audit, const Report& report) {
  const Markup lead =
      paragraph(audit.suspects.empty()
                    ? ""
                    : "A suspect is a column that nobody declared, but that behaves like a leak. "
                      "Unless it is "
                      "proved, only someone who knows when it is filled in can settle that.");
  return {"causes", "The columns in question", lead + worth_chart(audit) + pocket_charts(report)};
}

}  // namespace assay::html
