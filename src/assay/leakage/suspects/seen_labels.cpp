#include "assay/leakage/suspects/seen_labels.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/stats/calibration.h"
#include "assay/stats/centring.h"
#include "assay/stats/rounding.h"

namespace assay {

constexpr Rule kEncodingSawLabels{
    .code = "ENCODING_SAW_LABELS",
    .category = Category::kTargetLeakage,
    .severity = Severity::kHigh,
    .finds =
        "A column with one value for each category or entity, which explains more of the labels "
        "than the rows of a group have in common.",
    .why =
        "It fits the groups' luck, as a target encoding does that was learned from some of these "
        "rows. New rows will not share that luck.",
    .remedy = "Learn the encoding inside each fold, or from earlier periods only.",
};

namespace {

constexpr size_t kMostKeys = 16;
constexpr size_t kFewestGroups = 30;
constexpr double kScoreOfSeenLabels = -4.5;

struct GroupKey {
  std::string name;
  std::vector<uint32_t> group_of;  // By place.
  size_t groups;
  const View* view;  // None for the entity.
};

std::vector<GroupKey> keys_of(const Field& field) {
  std::vector<GroupKey> keys;
  const Dataset& data = *field.data;
  if (data.entities && data.entities->count >= kFewestGroups) {
    const std::span<const uint32_t> entities = field.sample->units();
    keys.push_back({data.table.column(data.entities->column).name(),
                    {entities.begin(), entities.end()},
                    data.entities->count,
                    nullptr});
  }
  for (const View* view : field.views) {
    const size_t groups = view->values.count();
    if (view->column.type() == ColumnType::kReal || groups < kFewestGroups ||
        3 * groups > 2 * field.sample->size())
      continue;
    GroupKey& key = keys.emplace_back(GroupKey{
        view->column.name(), std::vector<uint32_t>(field.sample->size()), groups + 1, view});
    for (size_t place = 0; place < key.group_of.size(); ++place)
      key.group_of[place] = static_cast<uint32_t>(view->coded().level(place));
  }
  std::ranges::stable_sort(keys, {}, [](const GroupKey& key) {
    return key.view != nullptr && !key.view->column.is_text();
  });
  if (keys.size() > kMostKeys) keys.erase(keys.begin() + kMostKeys, keys.end());
  return keys;
}

bool is_fixed_by(const View& view, const GroupKey& key) {
  constexpr int32_t kUnseen = -2;
  std::vector<int32_t> code_of(key.groups, kUnseen);
  for (size_t place = 0; place < key.group_of.size(); ++place) {
    int32_t& code = code_of[key.group_of[place]];
    if (code != kUnseen && code != view.values.codes[place]) return false;
    code = view.values.codes[place];
  }
  return true;
}

// Of the products of two residuals in one group, in standard errors. Whatever the rows of a group
// honestly share makes it positive; only a fit to their own luck makes it negative.
double pair_score(std::span<const double> residuals, const GroupKey& key) {
  struct Powers {
    double first = 0;
    double second = 0;
    double fourth = 0;
  };
  std::vector<Powers> groups(key.groups);
  for (size_t place = 0; place < residuals.size(); ++place) {
    Powers& group = groups[key.group_of[place]];
    const double square = residuals[place] * residuals[place];
    group = {group.first + residuals[place], group.second + square, group.fourth + square * square};
  }
  double sum = 0;
  double variance = 0;
  for (const Powers& group : groups) {
    sum += group.first * group.first - group.second;
    variance += 2 * (group.second * group.second - group.fourth);
  }
  return variance > 1e-9 ? sum / std::sqrt(variance) : 0;
}

// Less their mean and, given a view, what its bins explain.
std::vector<double> residuals_of(std::vector<double> labels, const View* view) {
  subtract_mean(labels);
  if (!view) return labels;
  std::vector<double> fitted = means_by_bin(*view, labels);
  subtract_mean(fitted);
  const double spread = std::inner_product(fitted.begin(), fitted.end(), fitted.begin(), 1e-300);
  const double slope =
      std::inner_product(fitted.begin(), fitted.end(), labels.begin(), 0.0) / spread;
  std::ranges::transform(labels, fitted, labels.begin(),
                         [&](double label, double x) { return label - slope * x; });
  return labels;
}

struct Encoding {
  const View* view = nullptr;
  const GroupKey* key = nullptr;
  double score = 0;
};

// A design can make a group's labels offset each other too, as the hours of a day do. The other
// columns take that out.
bool holds_beside_the_others(const Field& field, const Encoding& encoding, const Labels& contrast) {
  Field::Views fixed;
  std::ranges::copy_if(field.working, std::back_inserter(fixed),
                       [&](const View* view) { return is_fixed_by(*view, *encoding.key); });
  std::vector<double> rest = calibrated_rates(
      field.fit_without(contrast, {&fixed, 1}).front().predictions, contrast.classes);
  std::ranges::transform(contrast.classes, rest, rest.begin(), std::minus());
  return pair_score(residuals_of(std::move(rest), encoding.view), *encoding.key) <=
         kScoreOfSeenLabels / 2;
}

}  // namespace

std::vector<Accusation> find_seen_labels(Field& field) {
  const std::vector<GroupKey> keys = keys_of(field);
  std::vector<Accusation> found;
  for (const Contrast& contrast : field.contrasts) {
    const std::vector<double> labels(contrast.labels.classes.begin(),
                                     contrast.labels.classes.end());
    const std::vector<double> centred = residuals_of(labels, nullptr);
    std::vector<Encoding> worst(field.views.size());
    for (const GroupKey& key : keys) {
      // One winner to a race makes the labels themselves offset each other.
      if (pair_score(centred, key) < -2) continue;
      parallel_for(worst.size(), [&](size_t i) {
        const View* view = field.views[i];
        if (!view->accusable || view == key.view || view->column.is_text() ||
            !is_fixed_by(*view, key))
          return;
        const double score = pair_score(residuals_of(labels, view), key);
        if (score < worst[i].score) worst[i] = {view, &key, score};
      });
    }
    for (const Encoding& encoding : worst) {
      if (encoding.score > kScoreOfSeenLabels ||
          !holds_beside_the_others(field, encoding, contrast.labels))
        continue;
      found.push_back(Field::accuse(
          kEncodingSawLabels, {encoding.view},
          fmt::format("{} has one value for each {}, and follows their labels more closely than it "
                      "could without having seen them ({:.1f} standard errors).",
                      quote(encoding.view->column.name()), quote(encoding.key->name),
                      -encoding.score),
          {{"key", encoding.key->name}, {"standard_errors", round_to(-encoding.score, 10)}}));
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace assay
