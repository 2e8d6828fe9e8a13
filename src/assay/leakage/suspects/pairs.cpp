#include "assay/leakage/suspects/pairs.h"

#include <algorithm>
#include <cctype>
#include <deque>
#include <numeric>

#include <fmt/core.h>

#include "assay/base/parallel.h"
#include "assay/base/text.h"
#include "assay/leakage/gap.h"
#include "assay/leakage/suspects/lookup.h"
#include "assay/leakage/suspects/pair_screen.h"
#include "assay/leakage/suspects/pockets.h"
#include "assay/stats/association.h"
#include "assay/stats/chance.h"

namespace assay {

constexpr Rule kJointLeak{
    .code = "JOINT_LEAK",
    .category = Category::kTargetLeakage,
    .severity = Severity::kHigh,
    .finds =
        "Two columns whose difference, sum, ratio, product, equality or exclusive or nearly gives "
        "the target, though neither does alone.",
    .why = "A value from after the outcome, set against the same value from before, shows it.",
    .remedy = "Check when each column is filled in; often only one of the two comes too late.",
};

namespace {

constexpr double kJointAuc = 0.9;
// One class of several, or the order of an amount, is often told this well by an honest pair.
constexpr double kJointAucOfAContrast = 0.97;
constexpr double kGainOverEither = 0.05;
constexpr double kShareBeyondEither = 0.6;
constexpr double kShareBeyondTheOthers = 0.5;

struct TriedPair {
  Pairing pairing;
  double together = 0.5;
  double apart = 0.5;  // The better of the two.
};

std::span<const Pairing> shortlist_of(Field& field, const Contrast& contrast) {
  const auto [entry, is_new] = field.shortlists.try_emplace(&contrast);
  if (is_new) entry->second = screen_pairs(field.views, *field.sample, contrast.labels, field.seed);
  return entry->second;
}

// In every row of the table.
Column join_everywhere(const Field& field, const Pairing& pairing) {
  std::vector<Row> rows(field.data->table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return join_pair(pairing, *field.sample, rows);
}

TriedPair try_pair(const Field& field, const Pairing& pairing, const Labels& contrast) {
  const Sample& sample = *field.sample;
  const auto auc_of = [&](const View& view) {
    return Lookup(view.bins, sample, contrast).auc(!view.column.is_text());
  };
  const View joint = View::of_places(join_pair(pairing, sample, sample.rows()));
  return {pairing, auc_of(joint), std::max(auc_of(*pairing.first), auc_of(*pairing.second))};
}

// The strongest first, and no column twice.
std::vector<TriedPair> strong_pairs(const Field& field, std::span<const Pairing> shortlist,
                                    const Labels& contrast) {
  const Sample& sample = *field.sample;
  std::vector<TriedPair> tried(shortlist.size());
  parallel_for(tried.size(), [&](size_t i) { tried[i] = try_pair(field, shortlist[i], contrast); });
  std::ranges::stable_sort(tried, std::greater(), &TriedPair::together);

  std::vector<uint32_t> places(sample.size());
  std::iota(places.begin(), places.end(), 0);
  const double needed = surprise_needed(3 * field.views.size() * field.views.size(), 1e-3) *
                        Sample::Dependence(sample, contrast).rows_per_draw(places);
  const std::vector<size_t> sizes = contrast.class_sizes();
  const double least = sample.labels().metric == Metric::kAuc ? kJointAuc : kJointAucOfAContrast;
  std::vector<TriedPair> strong;
  Field::Views taken;
  for (const TriedPair& pair : tried) {
    const Field::Views both = {pair.pairing.first, pair.pairing.second};
    if (pair.together < std::max(least, pair.apart + kGainOverEither) ||
        share_of_headroom(pair.together, pair.apart) < kShareBeyondEither ||
        auc_surprise(pair.together, sizes[0], sizes[1]) < needed ||
        std::ranges::find_first_of(taken, both) != taken.end()) {
      continue;
    }
    strong.push_back(pair);
    taken.insert(taken.end(), both.begin(), both.end());
  }
  return strong;
}

Accusation accuse_pair(const Field& field, const TriedPair& pair, const Contrast& contrast,
                       double others) {
  Column joint = join_everywhere(field, pair.pairing);
  std::string subject = joint.name();
  subject.front() = static_cast<char>(std::toupper(subject.front()));
  Accusation accusation = Field::accuse(
      kJointLeak, {pair.pairing.first, pair.pairing.second},
      fmt::format("{} nearly gives {} (AUC {:.3f}). The better of the two reaches {:.3f} alone, "
                  "and the other columns {:.3f}.",
                  subject, contrast.what, pair.together, pair.apart, others),
      {{"relation", joint.name()},
       {"auc_together", round_score(pair.together)},
       {"auc_apart", round_score(pair.apart)},
       {"auc_of_others", round_score(others)}});
  accusation.derived = std::move(joint);
  return accusation;
}

}  // namespace

std::vector<Accusation> find_pairs(Field& field) {
  if (field.views.size() > kMostPairedColumns) {
    field.not_checked.push_back({"Pairs of columns", fmt::format("Only the first {} were paired.",
                                                                 with_commas(kMostPairedColumns))});
  }
  std::vector<Accusation> found;
  for (const Contrast& contrast : field.contrasts) {
    const std::vector<TriedPair> pairs =
        strong_pairs(field, shortlist_of(field, contrast), contrast.labels);
    if (pairs.empty()) continue;
    Field::Views paired;
    for (const TriedPair& pair : pairs) {
      paired.insert(paired.end(), {pair.pairing.first, pair.pairing.second});
    }
    const double others = score_of(
        field.fit_without(contrast.labels, {&paired, 1}).front().predictions, contrast.labels);
    for (const TriedPair& pair : pairs) {
      if (pair.together - others >= 0.02 &&
          share_of_headroom(pair.together, others) >= kShareBeyondTheOthers) {
        found.push_back(accuse_pair(field, pair, contrast, others));
      }
    }
    if (!found.empty()) break;
  }
  return found;
}

std::vector<Accusation> find_pair_pockets(Field& field) {
  std::deque<View> joints;
  std::vector<PocketSource> sources;
  for (const Contrast& contrast : field.contrasts) {
    for (const Pairing& pairing : shortlist_of(field, contrast)) {
      const Field::Views parts = {pairing.first, pairing.second};
      // Two flags are equal in the way that any two columns interact.
      if (pairing.joint != Joint::kEquality || pairing.first->values.count() <= 2 ||
          pairing.second->values.count() <= 2 ||
          std::ranges::count(sources, parts, &PocketSource::parts) > 0) {
        continue;
      }
      View& joint = joints.emplace_back(join_everywhere(field, pairing), *field.sample);
      joint.is_phrase = true;
      sources.push_back({&joint, parts});
    }
  }
  return find_pockets(field, sources);
}

}  // namespace assay
