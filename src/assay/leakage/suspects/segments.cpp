#include "assay/leakage/suspects/segments.h"

#include <algorithm>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/leakage/gap.h"
#include "assay/leakage/suspects/lookup.h"
#include "assay/leakage/suspects/segmenter.h"
#include "assay/stats/association.h"
#include "assay/stats/chance.h"

namespace assay {

constexpr Rule kSegmentLeak{
    .code = "SEGMENT_LEAK",
    .category = Category::kTargetLeakage,
    .severity = Severity::kHigh,
    .finds = "A column that nearly gives the target in one segment or in some periods only.",
    .why =
        "One source system, or a pipeline that changed, fills it in after the outcome. An average "
        "over all rows hides that.",
    .remedy = "Check how the column is filled in for those rows.",
};

namespace {

constexpr size_t kMostSegmentLeads = 8;
constexpr size_t kFewestOfASide = 15;

struct SegmentLead {
  const View* view = nullptr;
  const Segmenter* segmenter = nullptr;
  const Segment* segment = nullptr;
  double inside = 0;
  double outside = 0;
  double surprise = 0;
};

// Nearly perfect and clearly better than elsewhere, or strong and far better.
bool stands_out_inside(double inside, double outside, bool binary_target) {
  if (inside >= 0.97) return inside - outside >= (binary_target ? 0.1 : 0.2);
  return binary_target && inside >= 0.87 && inside - outside >= 0.25;
}

SegmentLead best_segment(const View& view, const Segmenter& segmenter, const Sample& sample,
                         const Labels& contrast) {
  std::vector<Lookup> before(Segmenter::kLevels + 1);
  for (size_t place = 0; place < sample.size(); ++place) {
    ++before[segmenter.levels[place] + 1U]
          .counts[Lookup::cell(view.bins[place], sample.parts()[place], contrast.classes[place])];
  }
  for (size_t level = 1; level < before.size(); ++level) before[level] += before[level - 1];
  const bool ordered = !view.column.is_text();
  SegmentLead best;
  for (const Segment& segment : segmenter.segments) {
    const Lookup lookup = before[segment.end] - before[segment.begin];
    const size_t negatives = lookup.rows_of(0);
    const size_t positives = lookup.rows_of(1);
    if (std::min(negatives, positives) < kFewestOfASide || !lookup.may_reach_high_auc()) continue;
    const double inside = lookup.auc(ordered);
    const Lookup rest = before.back() - lookup;
    if (std::min(rest.rows_of(0), rest.rows_of(1)) < kFewestOfASide) continue;
    // A column that is strong on both sides, but in opposite ways, tells nothing over all rows.
    const double outside = std::min(rest.auc(ordered), before.back().auc(ordered));
    const double surprise = auc_surprise(inside, negatives, positives);
    // The tightest fit is wanted: a wider segment with weaker rows in it can be more surprising.
    if (stands_out_inside(inside, outside, sample.labels().metric == Metric::kAuc) &&
        surprise * inside * inside > best.surprise * best.inside * best.inside) {
      best = {&view, &segmenter, &segment, inside, outside, surprise};
    }
  }
  return best;
}

std::vector<uint32_t> places_of(const SegmentLead& lead) {
  std::vector<uint32_t> places;
  for (uint32_t place = 0; place < lead.segmenter->levels.size(); ++place) {
    const size_t level = lead.segmenter->levels[place];
    if (level >= lead.segment->begin && level < lead.segment->end) places.push_back(place);
  }
  return places;
}

std::vector<SegmentLead> screen_segments(const Field& field, std::span<const Segmenter> segmenters,
                                         const Labels& contrast) {
  std::vector<SegmentLead> leads(field.views.size());
  parallel_for(leads.size(), [&](size_t i) {
    for (const Segmenter& segmenter : segmenters) {
      if (!field.views[i]->accusable || segmenter.view == field.views[i]) continue;
      const SegmentLead lead = best_segment(*field.views[i], segmenter, *field.sample, contrast);
      if (lead.surprise > leads[i].surprise) leads[i] = lead;
    }
  });
  size_t segments = 0;
  for (const Segmenter& segmenter : segmenters) segments += segmenter.segments.size();
  const double needed = surprise_needed(segments * leads.size() * field.contrasts.size(), 1e-3);
  const Sample::Dependence dependence(*field.sample, contrast);
  std::erase_if(leads, [&](const SegmentLead& lead) {
    return lead.surprise < needed ||
           lead.surprise < needed * dependence.rows_per_draw(places_of(lead));
  });
  std::ranges::stable_sort(leads, std::greater(), &SegmentLead::surprise);
  leads.resize(std::min(leads.size(), kMostSegmentLeads));
  return leads;
}

Accusation accuse_segment(const SegmentLead& lead, const Contrast& contrast, double others) {
  return Field::accuse(
      kSegmentLeak, {lead.view},
      fmt::format("Where {}, {} nearly gives {} (AUC {:.3f}, against {:.3f} from the other "
                  "columns). Elsewhere its AUC is {:.3f}.",
                  lead.segment->where, quote(lead.view->column.name()), contrast.what, lead.inside,
                  others, lead.outside),
      {{"where", lead.segment->where},
       {"auc_inside", round_score(lead.inside)},
       {"auc_outside", round_score(lead.outside)},
       {"auc_of_others", round_score(others)}});
}

}  // namespace

std::vector<Accusation> find_segments(Field& field) {
  const std::vector<Segmenter> segmenters = choose_segmenters(field);
  std::vector<Accusation> found;
  for (const Contrast& contrast : field.contrasts) {
    const std::vector<SegmentLead> leads = screen_segments(field, segmenters, contrast.labels);
    if (leads.empty()) continue;
    // Columns that leak in the same segment would explain each other.
    std::vector<Field::Views> omissions(leads.size());
    for (size_t i = 0; i < leads.size(); ++i) {
      for (const SegmentLead& other : leads) {
        if (other.segmenter == leads[i].segmenter) omissions[i].push_back(other.view);
      }
    }
    const std::vector<Field::Fit> fits = field.fit_without(contrast.labels, omissions);
    for (size_t i = 0; i < leads.size(); ++i) {
      const std::vector<uint32_t> places = places_of(leads[i]);
      const double others =
          score_of(take_predictions(fits[i].predictions, 1, places), contrast.labels.take(places));
      if (leads[i].inside - others >= 0.04 && share_of_headroom(leads[i].inside, others) >= 0.45) {
        found.push_back(accuse_segment(leads[i], contrast, others));
      }
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace assay
