#include "assay/leakage/suspects/search.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/leakage/gap.h"
#include "assay/leakage/ladder.h"
#include "assay/leakage/suspects/dominant.h"
#include "assay/leakage/suspects/hindsight.h"
#include "assay/leakage/suspects/orders.h"
#include "assay/leakage/suspects/pairs.h"
#include "assay/leakage/suspects/pockets.h"
#include "assay/leakage/suspects/seen_labels.h"
#include "assay/leakage/suspects/segments.h"

namespace assay {
namespace {

constexpr size_t kMostRounds = 12;

std::vector<Accusation> find_own_pockets(Field& field) {
  std::vector<PocketSource> sources;
  for (const View* view : field.views) {
    if (view->accusable) sources.push_back({view, {view}});
  }
  return find_pockets(field, sources);
}

// A round ends with the first of these that finds anything. The most exact charge goes first:
// a column that leaks in a pair or a segment often has a pocket too.
constexpr std::array kFinders = {find_orders,      find_seen_labels,  find_pairs,   find_segments,
                                 find_own_pockets, find_pair_pockets, find_dominant};

std::vector<Accusation> accused_already(const Dataset& data, const Report& report) {
  std::vector<size_t> open = honest_features(data);
  std::vector<Accusation> accusations;
  for (const Finding& finding : report.findings) {
    if (!leaves_a_leak_open(finding)) continue;
    Accusation accusation{finding, {}};
    for (const std::string& name : finding.columns) {
      const auto column = data.table.find(name);
      if (!column || (finding.basis == Basis::kSuspected && data.find_known(name))) continue;
      if (std::erase(open, *column) > 0) accusation.columns.push_back(*column);
    }
    if (!accusation.columns.empty()) accusations.push_back(std::move(accusation));
  }
  return accusations;
}

std::vector<View> view_columns(const Dataset& data, std::span<const size_t> open,
                               const Sample& sample, const Report& report) {
  std::set<std::string> answered;
  std::set<std::string> personal;
  const auto note = [&](const Finding& finding) {
    if (finding.rule->category != Category::kPrivacy) return;
    personal.insert(finding.columns.begin(), finding.columns.end());
  };
  std::ranges::for_each(report.findings, note);
  for (const Ignored& entry : report.ignored) {
    std::ranges::for_each(entry.findings, note);
    if (std::ranges::any_of(entry.findings, leaves_a_leak_open)) answered.insert(entry.column);
  }
  const std::vector<Column> columns = window_columns(data, open, Window::kAcrossTime);
  std::vector<std::optional<View>> made(columns.size());
  parallel_for(columns.size(), [&](size_t i) {
    View& view = made[i].emplace(columns[i], sample);
    const bool is_time = i == open.size();
    view.index = is_time && data.periods ? data.periods->column : open[i];
    const std::string& name = view.column.name();
    view.accusable = !is_time && !answered.contains(name) && !data.find_known(name);
    view.personal = personal.contains(name);
    view.is_delay = !is_time && view.column.type() != data.table.column(view.index).type();
  });
  std::vector<View> views;
  for (std::optional<View>& view : made) {
    if (view && std::ranges::max(view->sizes) < sample.size()) views.push_back(std::move(*view));
  }
  return views;
}

std::vector<Accusation> search_one_round(Field& field) {
  field.not_checked.clear();
  field.shortlists.clear();
  refit_whole(field);
  for (const auto find : kFinders) {
    std::vector<Accusation> found = find(field);
    if (!found.empty()) return found;
  }
  return {};
}

}  // namespace

std::vector<const Rule*> suspect_rules() {
  return {&kPurePocket,        &kJointLeak,          &kSegmentLeak,   &kOrdersTheTarget,
          &kEncodingSawLabels, &kHistoryNotYetKnown, &kDominantColumn};
}

std::vector<Accusation> find_suspects(const Dataset& data, const FoldPlan& plan,
                                      const Sample& sample, uint64_t seed, Progress& progress,
                                      Report& report) {
  std::vector<Accusation> accusations = accused_already(data, report);
  // An id, or a column accused for its name or its dates, may be half of a leak. So these stay, as
  // partners only, until a round finds nothing.
  std::vector<size_t> open = honest_features(data);
  std::vector<size_t> partners;
  for (const Accusation& accusation : accusations) {
    const Finding& finding = accusation.finding;
    const bool stays =
        finding.rule->category == Category::kIdentifier || finding.severity == Severity::kMedium;
    for (const size_t column : accusation.columns) {
      if (stays) {
        partners.push_back(column);
      } else {
        std::erase(open, column);
      }
    }
  }
  std::vector<View> views = view_columns(data, open, sample, report);
  for (View& view : views) view.accusable &= std::ranges::count(partners, view.index) == 0;
  const Hindsight hindsight(data, plan.labels(), sample);
  std::vector<Accusation> too_early = hindsight.judge(views);
  Field field{&data,     &plan.target(), &sample,
              &progress, seed,           contrasts_of(data, plan.target(), sample)};
  for (const View& view : views) field.views.push_back(&view);
  if (const auto amounts = hindsight.latest_amounts()) field.history.emplace(*amounts, sample);
  const auto remove = [&](std::span<const size_t> columns) {
    return std::erase_if(field.views, [&](const View* view) {
      return std::ranges::count(columns, view->index) > 0;
    });
  };
  const auto accuse = [&](std::span<Accusation> found) {
    for (Accusation& accusation : found) {
      remove(accusation.columns);
      report.add({&accusation.finding, 1}, {});
      accusations.push_back(std::move(accusation));
    }
  };

  accuse(too_early);
  for (size_t round = 0; std::ranges::any_of(field.views, &View::accusable); ++round) {
    if (round == kMostRounds) {
      field.not_checked.push_back(
          {"More suspects", "The search stopped at these; forbid them and audit again."});
      break;
    }
    std::vector<Accusation> found = search_one_round(field);
    if (found.empty() && remove(partners) == 0) break;
    accuse(found);
  }
  field.not_checked.push_back({"A leak that leaves no trace in the data",
                               "No search can find one; check when each column is filled in."});
  report.add({}, field.not_checked);
  return accusations;
}

}  // namespace assay
