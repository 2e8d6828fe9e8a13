#include "assay/leakage/suspects/dominant.h"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/leakage/gap.h"
#include "assay/leakage/suspects/lookup.h"
#include "assay/stats/association.h"
#include "assay/stats/bootstrap.h"

namespace assay {

constexpr Rule kDominantColumn{
    .code = "DOMINANT_COLUMN",
    .category = Category::kTargetLeakage,
    .severity = Severity::kMedium,
    .finds =
        "A column, or a few that stand in for each other, without which the model loses a large "
        "share of its headroom.",
    .why = "A measure of what happened after the prediction does that. So can an honest column.",
    .remedy = "Check when the column is filled in.",
};

namespace {

constexpr size_t kMostAnchors = 4;
constexpr double kGainOfAnAnchor = 0.05;  // As a share of all.

// A leak has twins and a few stand-ins. A large family that carries the score is the subject
// itself.
double correlation_to_join(size_t members) {
  if (members < 4) return 0.5;
  return members < 8 ? 0.75 : 0.97;
}

struct Cuts {
  double score;  // With the column.
  double fall;
  double share;
  double share_of_a_group;
};
constexpr Cuts kCutsOfClasses{0.8, 0.03, 0.4, 0.5};
constexpr Cuts kCutsOfAmounts{0.75, 0.05, 0.6, 0.7};

// One number a place that rises with the label, and is not swayed by outliers.
std::vector<double> plain_labels(const Labels& labels) {
  return {labels.classes.begin(), labels.classes.end()};
}

// The anchor, then the columns that say much the same about the label.
Field::Views with_stand_ins(const Field& field, const View* anchor) {
  const std::vector<double> labels = plain_labels(field.sample->labels());
  const std::vector<double> says = means_by_bin(*anchor, labels);
  std::vector<std::pair<double, const View*>> alike(field.views.size());
  parallel_for(alike.size(), [&](size_t i) {
    const View* view = field.views[i];
    alike[i] = {0, view};
    if (view == anchor || !view->accusable) return;
    alike[i].first = linear_correlation(says, means_by_bin(*view, labels));
    // In a small table the means of bins are noisy, and ranks are not.
    if (view->column.is_text() || anchor->column.is_text()) return;
    const Association ranks = rank_correlation(view->coded(), anchor->coded());
    if (2 * ranks.rows >= labels.size()) alike[i].first = std::max(alike[i].first, ranks.score);
  });
  std::ranges::stable_sort(alike, std::greater(), [](const auto& entry) { return entry.first; });
  Field::Views group = {anchor};
  for (const auto& [correlation, view] : alike) {
    if (correlation < correlation_to_join(group.size())) break;
    group.push_back(view);
  }
  return group;
}

class DominanceTrial {
 public:
  explicit DominanceTrial(const Field& field)
      : field_(&field),
        labels_(&field.sample->labels()),
        cuts_(labels_->metric == Metric::kR2 ? kCutsOfAmounts : kCutsOfClasses),
        whole_(score_of(field.whole.predictions, *labels_)) {}

  std::vector<Accusation> run() const {
    if (whole_ < cuts_.score) return {};
    std::vector<Removal> removals = try_removing(anchored_groups());
    std::ranges::stable_sort(removals, {}, &Removal::score);
    for (const Removal& group : removals) {
      if (!is_large(group, cuts_.share) || !is_singular(group, removals)) continue;
      const Removal accused = group.views.size() == 1 ? group : narrow(group);
      if (!accused.views.empty() && is_sure(accused) && is_telling(accused)) {
        return {describe(accused)};
      }
    }
    return {};
  }

 private:
  struct Removal {
    Field::Views views;
    std::vector<float> predictions;
    double score;
  };

  std::vector<Field::Views> anchored_groups() const {
    const std::vector<double>& gains = field_->whole.gains;
    const double least = kGainOfAnAnchor * std::accumulate(gains.begin(), gains.end(), 0.0);
    std::vector<Field::Views> groups;
    for (size_t i = 0; i < gains.size() && gains[i] > least && groups.size() < kMostAnchors; ++i) {
      if (field_->working[i]->accusable)
        groups.push_back(with_stand_ins(*field_, field_->working[i]));
    }
    return groups;
  }

  std::vector<Removal> try_removing(std::vector<Field::Views> omissions) const {
    std::vector<Field::Fit> fits = field_->fit_without(*labels_, omissions);
    std::vector<Removal> removals;
    for (size_t i = 0; i < fits.size(); ++i) {
      const double score = score_of(fits[i].predictions, *labels_);
      removals.push_back({std::move(omissions[i]), std::move(fits[i].predictions), score});
    }
    return removals;
  }

  bool is_large(const Removal& removal, double share) const {
    return whole_ - removal.score >= cuts_.fall &&
           share_of_headroom(whole_, removal.score) >= share;
  }

  // Where the label follows a rule of many columns, each is needed and none stands out.
  bool is_singular(const Removal& removal, std::span<const Removal> all) const {
    return std::ranges::count_if(all, [&](const Removal& other) {
             return std::ranges::find_first_of(other.views, removal.views) == other.views.end() &&
                    whole_ - other.score >= 0.5 * (whole_ - removal.score);
           }) < 2;
  }

  // To the anchor if it is missed by itself, else to those that each bring back much of the score.
  Removal narrow(const Removal& group) const {
    std::vector<Field::Views> omissions(group.views.size(), group.views);
    for (size_t i = 0; i < omissions.size(); ++i) std::erase(omissions[i], group.views[i]);
    omissions.push_back({group.views.front()});
    std::vector<Removal> tried = try_removing(std::move(omissions));
    if (is_large(tried.back(), cuts_.share)) return tried.back();
    Field::Views needed;
    for (size_t i = 0; i < group.views.size(); ++i) {
      if (tried[i].score - group.score >= 0.4 * (whole_ - group.score))
        needed.push_back(group.views[i]);
    }
    if (needed.size() < 2) return {};
    const Removal narrowed =
        needed == group.views ? group : try_removing({std::move(needed)}).front();
    return is_large(narrowed, cuts_.share_of_a_group) ? narrowed : Removal();
  }

  bool is_sure(const Removal& removal) const {
    const Interval interval = difference_interval(field_->whole.predictions, removal.predictions,
                                                  *labels_, field_->sample->units(), field_->seed);
    return interval.low >= 0.15 * (whole_ - removal.score);
  }

  // Amounts commonly hang on one honest column, such as a size or the hour. That column seldom
  // gives most of the amount alone, or all of it with the rest.
  bool is_telling(const Removal& removal) const {
    if (labels_->metric != Metric::kR2 || whole_ >= 0.97) return true;
    return score_of(field_->fit(*labels_, {&removal.views, 1}).front().predictions, *labels_) >=
           0.7;
  }

  Accusation describe(const Removal& removal) const {
    std::vector<std::string> names;
    for (const View* view : removal.views) names.push_back(view->column.name());
    const double share = share_of_headroom(whole_, removal.score);
    return Field::accuse(
        kDominantColumn, removal.views,
        fmt::format("{} {} known at prediction time? {} close{} {:.0f}% of the gap that the other "
                    "columns leave to a perfect {}.",
                    names.size() == 1 ? "Is" : "Are", quote_all(names),
                    names.size() == 1 ? "It" : "They stand in for each other, and",
                    names.size() == 1 ? "s" : "", 100 * share, field_->target->metric().label),
        {{"headroom_share", round_score(share)}});
  }

  const Field* field_;
  const Labels* labels_;
  Cuts cuts_;
  double whole_;
};

}  // namespace

std::vector<Accusation> find_dominant(Field& field) { return DominanceTrial(field).run(); }

}  // namespace assay
