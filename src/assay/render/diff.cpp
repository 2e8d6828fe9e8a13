#include "assay/render/diff.h"

#include <array>

#include <fmt/ranges.h>

#include "assay/base/text.h"
#include "assay/render/json_parts.h"
#include "assay/render/outline.h"

namespace assay {
namespace {

std::string describe_estimate(const LeakageEstimate& estimate) {
  if (estimate.low == estimate.high) return fmt::format("{:.4f}", estimate.value);
  return fmt::format("{:.4f} (95%: {:.4f} to {:.4f})", estimate.value, estimate.low, estimate.high);
}

std::string describe_side(std::string_view name, const DiffSide& side, const MetricName& metric) {
  std::string text =
      fmt::format("{}: {} ({}).", name, name_of(side.verdict), name_of(side.outcome));
  if (side.leakage && side.score_left) {
    text += fmt::format(" Leakage {}, which leaves {} {:.4f}.", describe_estimate(*side.leakage),
                        metric.label, *side.score_left);
  }
  return text;
}

Outline::List list_changed(std::string heading, std::span<const Finding> findings, bool in_full) {
  Outline::List list{std::move(heading)};
  for (const Finding& finding : findings) {
    const std::string what = in_full ? finding.message : quote_all(finding.columns);
    list.items.push_back(fmt::format("{} ({}){}{}", finding.rule->code, name_of(finding.severity),
                                     what.empty() ? "" : ": ", what));
  }
  return list;
}

std::string describe_input(const ChangedInput& input) {
  const bool hashed = input.what == "data" || input.what == "config" || input.what == "test" ||
                      input.what == "earlier";
  const auto show = [&](const std::string& value) {
    if (value.empty()) return std::string("none");
    return hashed ? "sha256 " + value.substr(0, 12) : value;
  };
  return fmt::format("{}: {} -> {}", input.what, show(input.before), show(input.after));
}

Outline outline_of(const Diff& diff) {
  constexpr std::array kTitles = {"BETTER", "WITHIN NOISE", "NO BETTER", "WORSE", "NOT COMPARABLE"};
  Outline::List scores{"Audits",
                       {describe_side("Old", diff.before, diff.metric),
                        describe_side("New", diff.after, diff.metric)}};
  if (diff.difference)
    scores.items.push_back(
        fmt::format("Change in leakage: {}.", describe_estimate(*diff.difference)));
  Outline::List inputs{"What changed"};
  for (const ChangedInput& input : diff.inputs) inputs.items.push_back(describe_input(input));
  return {kTitles.at(static_cast<size_t>(diff.change)),
          fmt::format("{}", fmt::join(diff.reasons, " ")),
          {scores, list_changed("Findings that came", diff.came, true),
           list_changed("Findings that went", diff.went, false),
           list_changed("Findings that were silenced", diff.silenced, false), inputs}};
}

Json estimate_json(const std::optional<LeakageEstimate>& estimate) {
  return {{"leakage", estimate ? Json(estimate->value) : Json()},
          {"interval", estimate ? Json{estimate->low, estimate->high} : Json()}};
}

Json side_json(const DiffSide& side) {
  Json json = {{"verdict", name_of(side.verdict)}, {"outcome", name_of(side.outcome)}};
  json.update(estimate_json(side.leakage));
  json["score_without_suspects"] = or_null(side.score_left);
  return json;
}

}  // namespace

std::string render_text(const Diff& diff) { return outline_as_text(outline_of(diff)); }
std::string render_markdown(const Diff& diff) { return outline_as_markdown(outline_of(diff)); }

std::string render_json(const Diff& diff) {
  return dump({{"schema_version", kSchemaVersion},
               {"kind", "diff"},
               {"change", name_of(diff.change)},
               {"regression", diff.is_regression()},
               {"reasons", diff.reasons},
               {"old", side_json(diff.before)},
               {"new", side_json(diff.after)},
               {"difference", estimate_json(diff.difference)},
               {"came", array_of(diff.came, finding_json)},
               {"went", array_of(diff.went, finding_json)},
               {"silenced", array_of(diff.silenced, finding_json)},
               {"changed", array_of(diff.inputs, [](const ChangedInput& input) -> Json {
                  return {{"what", input.what},
                          {"old", or_null(input.before)},
                          {"new", or_null(input.after)}};
                })}});
}

}  // namespace assay
