#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/render/html/audit/sections.h"
#include "assay/render/html/row_chart.h"
#include "assay/render/score_steps.h"

namespace assay::html {
namespace {

constexpr size_t kMostFoldsDrawn = 12;

// Evenly spaced, with the first and the last.
bool is_fold_drawn(size_t fold, size_t folds) {
  const size_t stride = (folds + kMostFoldsDrawn - 1) / kMostFoldsDrawn;
  return fold % stride == 0 || fold + 1 == folds;
}

std::string label_of_fold(size_t index, const FoldResult& fold) {
  return fmt::format("Fold {}{}", index + 1, fold.pooled ? "" : " (latest)");
}

std::string explain_folds(FoldScheme scheme, std::span<const FoldResult> folds) {
  constexpr std::array kSchemes = {
      "Each fold learns from the past and is tested on the periods that follow.",
      "Each fold learns from the past and is tested on the periods that follow, on entities that "
      "it has not seen.",
      "Each fold is tested on entities that it has not seen. With no time column, the folds ignore "
      "the order of time.",
      "Each fold is tested on a random part of the rows, and the copies of a row stay in one part. "
      "With no time column, the folds ignore the order of time.",
      "Each fold is tested on a random part of the rows and learns from the rest. With no time "
      "column, the folds ignore the order of time."};
  std::string text = kSchemes.at(static_cast<size_t>(scheme));
  if (std::ranges::any_of(folds, [](const FoldResult& fold) { return fold.purged_rows > 0; })) {
    text += " Rows whose label was not yet known when a test began are purged.";
  }
  if (!std::ranges::all_of(folds, &FoldResult::pooled)) {
    text +=
        " A fold marked latest is not pooled into the scores, since a column that looks ahead "
        "may not be filled in there yet.";
  }
  if (folds.size() > kMostFoldsDrawn) text += " Some folds are drawn; the numbers give all.";
  return text;
}

// The axis counts rows, in order of time if there is one: a report does not hold the calendar.
Markup layout_chart(std::span<const FoldResult> folds, bool forward, const DataSummary& data) {
  Figure figure{
      "layout",
      "Which rows each fold learns from, and is tested on",
      "A bar for each fold, divided into the rows that it learns from, purges and tests.",
      {{Mark::kPale, "Learns from"}, {Mark::kStripes, "Purged"}, {Mark::kSolid, "Tested on"}},
      {{"Fold", "Learns from", "Purged", "Tested on", "Positive"}}};
  Axis axis{forward ? fmt::format("{}, spaced by rows", quote(data.time))
                    : "Rows, grouped by fold"};
  std::vector<ChartRow> rows;
  double end = 0;
  for (size_t i = 0; i < folds.size(); ++i) {
    const FoldResult& fold = folds[i];
    const auto train = static_cast<double>(fold.train_rows);
    const auto test = static_cast<double>(fold.test_rows);
    const double start = forward ? train + static_cast<double>(fold.purged_rows) : end;
    end = start + test;
    axis.high = std::max(axis.high, end);
    const std::string periods = fold.first_period == fold.last_period
                                    ? fold.first_period
                                    : fmt::format("{} to {}", fold.first_period, fold.last_period);
    figure.numbers.rows.push_back(
        {label_of_fold(i, fold) + wrap("small", periods), with_commas(fold.train_rows),
         data.horizon.empty() ? "" : with_commas(fold.purged_rows), with_commas(fold.test_rows),
         data.positive.empty() ? "" : with_commas(fold.test_positives)});
    if (!is_fold_drawn(i, folds.size())) continue;
    ChartRow row{label_of_fold(i, fold), forward ? periods : count_of(fold.test_rows, "row")};
    row.marks.push_back({Mark::kPale, 0, forward ? train : train + test});
    if (fold.purged_rows > 0) row.marks.push_back({Mark::kStripes, train, start});
    row.marks.push_back({Mark::kSolid, start, end});
    rows.push_back(std::move(row));
    if (forward) axis.ticks.push_back({start, fold.first_period});
  }
  return row_chart(figure, rows, axis);
}

Markup fold_scores_chart(const Audit& audit) {
  if (audit.measurements.empty()) return {};
  const bool any_forbidden = !audit.measurements.front().attribution.shares.empty();
  const std::string metric(audit.metric.label);
  Figure figure{"fold-scores",
                audit.suspects.empty() ? "The score in each fold"
                                       : "The score in each fold, with the suspects still in",
                fmt::format("Each fold's {}, as a point.", metric)};
  figure.numbers.headings = {"Fold", any_forbidden ? "Without" : metric, "With", "Leakage"};
  if (any_forbidden) {
    figure.legend = {{Mark::kDisc, "Deployable"}, {Mark::kRing, "With the forbidden columns"}};
  }
  std::vector<ChartRow> rows;
  for (size_t i = 0; i < audit.folds.size(); ++i) {
    const FoldResult& fold = audit.folds[i];
    ChartRow row{label_of_fold(i, fold), "not scored"};
    std::vector<Markup> cells = {row.label, row.amount, "", ""};
    if (fold.scores) {
      const auto [with, without, leakage] = *fold.scores;
      row.amount = spell_score(without);
      row.marks.push_back({Mark::kDisc, without, without});
      cells[1] = row.amount;
      if (any_forbidden) {
        row.amount += fmt::format(" (with: {})", spell_score(with));
        row.marks.push_back({Mark::kRing, with, with});
        cells[2] = spell_score(with);
        cells[3] = spell_score(leakage);
      }
    }
    figure.numbers.rows.push_back(std::move(cells));
    if (is_fold_drawn(i, audit.folds.size())) rows.push_back(std::move(row));
  }
  const double chance = score_of_chance(audit.metric);
  const Axis axis = axis_for_rows(rows, {chance, 1}, metric);
  return row_chart(figure, rows, axis, chance);
}

}  // namespace

Section folds_section(const Audit& audit, const DataSummary& data) {
  if (!audit.scheme || audit.folds.empty()) return {};
  const FoldScheme scheme = *audit.scheme;
  const bool forward =
      scheme == FoldScheme::kForward || scheme == FoldScheme::kForwardEntitiesApart;
  return {"folds", audit.measurements.empty() ? "How it would be tested" : "How it was tested",
          paragraph(explain_folds(scheme, audit.folds)) + layout_chart(audit.folds, forward, data) +
              fold_scores_chart(audit)};
}

}  // namespace assay::html
