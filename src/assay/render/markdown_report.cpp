// A report as a pull-request comment. Each part has room of its own, so that a long one cannot
// crowd out another; together they stay under 50,000 bytes, where GitHub takes 65,536 characters.

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/text.h"
#include "assay/render/advice.h"
#include "assay/render/markdown.h"
#include "assay/render/markdown_text.h"
#include "assay/render/score_steps.h"
#include "assay/render/sentences.h"
#include "assay/render/terminal.h"
#include "assay/render/text_width.h"

namespace assay {
namespace {

constexpr size_t kRoomForAText = 2'000;
constexpr size_t kRoomForAList = 4'000;
constexpr size_t kRoomForFindings = 12'000;

std::string comment_text(std::string_view text) {
  std::string markdown = as_markdown_text(text);
  for (size_t letters = kRoomForAText; markdown.size() > kRoomForAText; letters /= 2) {
    markdown = as_markdown_text(shorten_to_width(text, letters)) + " (cut short)";
  }
  return markdown;
}

template <class Items, class Describe>
std::string lines_that_fit(const Items& items, size_t room, Describe describe) {
  std::string lines;
  size_t shown = 0;
  for (const auto& item : items) {
    const std::string line = describe(item) + '\n';
    if (lines.size() + line.size() > room) break;
    lines += line;
    ++shown;
  }
  if (shown == items.size()) return lines;
  return fmt::format("{}\n*{} more left out for length; `--html` and `--json` give all.*\n", lines,
                     with_commas(items.size() - shown));
}

std::string comment_section(std::string_view heading, std::string_view body) {
  return body.empty() ? "" : fmt::format("\n### {}\n\n{}", heading, body);
}

std::string comment_fold(std::string_view summary, std::string_view body) {
  return fmt::format("\n<details>\n<summary>{}</summary>\n\n{}\n</details>\n", summary, body);
}

std::string comment_opening(const Report& report) {
  std::string text =
      fmt::format("# Assay {}: {}\n\n**{}.** {}\n", report.kind, name_of(report.outcome()),
                  verdict_in_plain_words(report), comment_text(reason_for_verdict(report)));
  if (report.audit) {
    text += fmt::format("\nVerdict `{}`, evidence `{}`. {}\n", name_of(report.audit->verdict),
                        evidence_level(report.audit->tier), count_findings(report));
  }
  if (report.gate) text += fmt::format("\nGate: {}.\n", describe_gate(*report.gate));
  size_t number = 0;
  return text +
         comment_section(
             "What to do",
             lines_that_fit(next_steps_for(report), kRoomForAList, [&](const NextStep& step) {
               return fmt::format("{}. {}", ++number, comment_text(step.text));
             }));
}

std::string comment_shares(const Attribution& attribution) {
  if (attribution.shares.size() < 2) return {};
  return comment_fold(
      attribution.sampled_orders > 0 ? "Each forbidden column's share (sampled)"
                                     : "Each forbidden column's share",
      "| Column | Share of the leakage |\n|---|--:|\n" +
          lines_that_fit(attribution.shares, kRoomForAText, [](const ColumnShare& share) {
            return fmt::format("| {} | {} |", comment_text(quote(share.column)),
                               spell_score(share.leakage));
          }));
}

std::string comment_scores(const Audit& audit, std::span<const ScoreStep> steps) {
  if (steps.empty()) return {};
  std::string table =
      fmt::format("| Test | {} | Fall | 95% interval |\n|---|--:|--:|---|\n", audit.metric.label);
  for (const ScoreStep& step : steps) {
    table += fmt::format("| {} | {} | {} | {} |\n", step.label, spell_score(step.score),
                         step.fall ? spell_score(*step.fall) : "", step.interval);
  }
  const Measurement& decisive = audit.measurements[audit.decisive];
  if (decisive.window != Window::kPooled) {
    const Gap& gap = decisive.gap;
    table += fmt::format(
        "| {0}: all columns | {1} | | |\n| {0}: no forbidden ones | {2} | {3} | {4} |\n",
        window_in_plain_words(decisive.window), spell_score(gap.with_forbidden),
        spell_score(gap.deployable), spell_score(gap.leakage), spell_interval(gap));
  }
  return comment_section("Scores", table) + comment_shares(decisive.attribution);
}

std::string comment_code_lines(const Finding& finding) {
  if (!finding.location) return {};
  const auto item = [](const std::string& role, const Location& location) {
    return fmt::format("\n  - {}{}: {}", role,
                       as_markdown_code(shorten_to_width(place_of(location), 200)),
                       as_markdown_code(excerpt_of(location)));
  };
  std::string items = item("", *finding.location);
  for (const auto& [role, location] : finding.related)
    items += item(comment_text(role) + " at ", location);
  return items;
}

std::string comment_finding(const Finding& finding, const Report& report) {
  std::string item =
      fmt::format("- **{}**, {}, {}: {}", name_of(finding.severity), name_of(finding.basis),
                  comment_text(finding.rule->code), comment_text(finding.message));
  if (const Suspect* suspect = suspect_behind(finding, report); suspect && report.audit) {
    item += ' ' + describe_cost(*suspect, report.audit->metric);
  }
  return fmt::format("{}\n  *Remedy:* {}{}", item, comment_text(remedy_without_lines(finding)),
                     comment_code_lines(finding));
}

std::string comment_lines_to_paste(const Report& report) {
  std::string text;
  for (const auto& [when, yaml] : lines_to_paste(report)) {
    // One line that starts with our key, so nothing in it can close the fence.
    const std::string line = escape_as_saved(yaml);
    text += line.size() > kRoomForAText
                ? "\n*A line for the config is left out for length; `--html` gives it.*\n"
                : fmt::format("\n{}\n\n```yaml\n{}\n```\n", when, line);
  }
  return text;
}

std::string comment_findings(const Report& report) {
  std::vector<const Finding*> suspects;
  std::vector<const Finding*> serious;
  std::vector<const Finding*> low;
  for (const Finding& finding : report.findings) {
    auto& others = finding.severity == Severity::kLow ? low : serious;
    (suspect_behind(finding, report) ? suspects : others).push_back(&finding);
  }
  const auto list = [&](const std::vector<const Finding*>& findings, size_t room) {
    return lines_that_fit(findings, room,
                          [&](const Finding* one) { return comment_finding(*one, report); });
  };
  return comment_section("Suspects",
                         list(suspects, 2 * kRoomForAList) + comment_lines_to_paste(report)) +
         comment_section(suspects.empty() ? "Findings" : "Other findings",
                         list(serious, kRoomForFindings)) +
         (low.empty()
              ? ""
              : comment_fold(count_of(low.size(), "low finding"), list(low, kRoomForAList)));
}

template <class Items, class Describe>
std::string comment_list(std::string_view heading, const Items& items, Describe describe) {
  return comment_section(heading, lines_that_fit(items, kRoomForAList, [&](const auto& item) {
                           return "- " + comment_text(describe(item));
                         }));
}

std::string comment_provenance(const Report& report) {
  DataSummary data = report.data;
  data.found_config.clear();
  std::string text =
      comment_text(report.code ? describe_code(*report.code) : describe_data(data)) + "\n\n";
  for (const auto& [name, value] : provenance_entries(report)) {
    text += fmt::format("- {}: {}\n", name, as_markdown_text(shorten_to_width(value, 80)));
  }
  return comment_fold(report.code ? "Code and provenance" : "Data and provenance", text);
}

}  // namespace

std::string render_markdown(const Report& report) {
  return comment_opening(report) +
         (report.audit ? comment_scores(*report.audit, score_steps_of(report)) : "") +
         comment_findings(report) + comment_list("Ignored", report.ignored, describe_ignored) +
         comment_list("Not checked", report.not_checked, describe_not_checked) +
         comment_provenance(report);
}

}  // namespace assay
