#include "assay/render/audit_text.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "assay/base/text.h"
#include "assay/finding/config_lines.h"
#include "assay/render/sentences.h"

namespace assay {
namespace {

constexpr size_t kMostCausesShown = 5;

void write_score(TerminalText& out, std::string_view label, double score,
                 std::string_view remark = {}) {
  const std::string lead = fmt::format("  {:<32}{:>7.4f}", label, score);
  out.paragraph(remark.empty() ? lead : lead + "  ", remark);
}

std::string describe_interval(const Gap& gap) {
  return fmt::format("95%: {:.4f} to {:.4f}", gap.low, gap.high);
}

void write_scores(const Audit& audit, FoldScheme scheme, bool has_entities, TerminalText& out) {
  constexpr std::array kFolds = {"forward in time", "forward, entities apart", "entities apart",
                                 "copies together", "rows shuffled"};
  const Measurement& pooled = audit.measurements.front();
  const Gap& gap = pooled.gap;
  const bool any_forbidden = !pooled.attribution.shares.empty();
  const auto label = [&](std::string_view folds) {
    return fmt::format("{}, {}", audit.metric.label, folds);
  };
  if (audit.shuffled_score && scheme != FoldScheme::kStratified) {
    write_score(out, label("rows shuffled"), *audit.shuffled_score);
  }
  if (audit.naive_score && has_entities && scheme != FoldScheme::kGrouped) {
    write_score(out, label("entities apart"), *audit.naive_score);
  }
  write_score(out, label(kFolds.at(static_cast<size_t>(scheme))), gap.with_forbidden,
              pooled.span.empty() ? "" : "tested on " + pooled.span);
  if (!any_forbidden) return;
  write_score(out, "  without the forbidden columns", gap.deployable,
              audit.suspects.empty() ? "the deployable score" : "");
  write_score(out, "Leakage", gap.leakage, describe_interval(gap));
  if (gap.headroom_share && gap.low > 0) {
    out.paragraph(std::string(43, ' '),
                  fmt::format("{:.1f}% of the headroom, {} damage", 100 * *gap.headroom_share,
                              name_of(pooled.damage)));
  }
  constexpr std::array kWindows = {"", "  in the latest fold", "  inside the latest block",
                                   "  in folds across time"};
  for (const Measurement& other : std::span(audit.measurements).subspan(1)) {
    if (other.window != Window::kLatest && !other.judged) continue;
    write_score(out, kWindows.at(static_cast<size_t>(other.window)), other.gap.leakage,
                describe_interval(other.gap));
  }
}

void write_causes(const Attribution& attribution, TerminalText& out) {
  const std::span<const ColumnShare> shares = attribution.shares;
  if (shares.size() < 2) return;
  const size_t shown = std::min(shares.size(), kMostCausesShown);
  std::vector<std::string> parts;
  for (const ColumnShare& share : shares.first(shown)) {
    parts.push_back(fmt::format("{} {:.4f}", quote(share.column), share.leakage));
  }
  double rest = 0;
  for (const ColumnShare& share : shares.subspan(shown)) rest += share.leakage;
  if (shown < shares.size()) {
    parts.push_back(fmt::format("{} {:.4f}", count_of(shares.size() - shown, "other"), rest));
  }
  out.paragraph("  Shares: ", fmt::format("{}{}", fmt::join(parts, ", "),
                                          attribution.sampled_orders > 0 ? " (sampled)" : ""));
}

void write_null(const NullTest& test, TerminalText& out) {
  for (const NullChannel& channel : test.channels) {
    std::string name = channel.name;
    std::ranges::replace(name, '_', ' ');
    const std::string draws = count_of(channel.draws.size(), "draw");
    out.paragraph(
        fmt::format("  Null, {:<15}", name + ":"),
        channel.stopped_early
            ? fmt::format("not confirmed, p = {:.4f}, settled in {}", channel.p_value, draws)
            : fmt::format("{}confirmed, p = {:.4f}, NSL {:.2f}, {}",
                          channel.confirmed ? "" : "not ", channel.p_value, channel.nsl, draws));
  }
}

void write_planned_folds(std::span<const FoldResult> folds, TerminalText& out) {
  for (size_t i = 0; i < folds.size(); ++i) {
    const FoldResult& fold = folds[i];
    const std::string periods =
        fold.first_period.empty() ? ""
                                  : fmt::format(", {} to {}", fold.first_period, fold.last_period);
    out.paragraph(
        fmt::format("  Fold {}: ", i + 1),
        fmt::format(
            "trains on {}, tests {}{}{}",
            count_of(fold.train_rows, "row") +
                (fold.purged_rows > 0 ? fmt::format(" ({} purged)", with_commas(fold.purged_rows))
                                      : ""),
            with_commas(fold.test_rows), periods, fold.pooled ? "" : " (latest)"));
  }
}

}  // namespace

void write_suspects(const Audit& audit, const DataSummary& data, TerminalText& out) {
  if (audit.suspects.empty()) return;
  out.blank_line();
  std::vector<std::string> columns;
  for (const Suspect& suspect : audit.suspects) {
    out.paragraph(suspect.basis == Basis::kProved ? "proved   " : "suspect  ",
                  fmt::format("{}: {} {}", suspect.rule->code, suspect.evidence,
                              describe_cost(suspect, audit.metric)));
    columns.insert(columns.end(), suspect.columns.begin(), suspect.columns.end());
  }
  out.blank_line();
  out.paragraph("", "Under 'contract' in the config, forbid those that come after the prediction:");
  out.line("  ", line_to_accept(columns, data));
  if (const std::string line = line_to_dismiss(audit.suspects, data); !line.empty()) {
    out.paragraph("", "or say why one is known before it:");
    out.line("  ", line);
  }
}

void write_audit(const Audit& audit, bool has_entities, TerminalText& out) {
  if (!audit.scheme) return;
  out.blank_line();
  if (audit.measurements.empty()) {
    write_planned_folds(audit.folds, out);
    return;
  }
  write_scores(audit, *audit.scheme, has_entities, out);
  const Measurement& decisive = audit.measurements[audit.decisive];
  write_causes(decisive.attribution, out);
  if (!decisive.nulls.empty()) write_null(decisive.nulls.front(), out);
  if (const std::optional<Gap>& suspected = audit.suspected_leakage) {
    write_score(out, fmt::format("{} without the suspects", audit.metric.label),
                suspected->deployable);
    write_score(out, "Suspected leakage", suspected->leakage, describe_interval(*suspected));
  }
  if (!audit.verdicts_by_seed.empty()) {
    const auto& verdicts = audit.verdicts_by_seed;
    out.paragraph("  Stability: ", fmt::format("{} of {} seeds give {}",
                                               std::ranges::count(verdicts, verdicts.front()),
                                               verdicts.size(), name_of(verdicts.front())));
  }
}

}  // namespace assay
