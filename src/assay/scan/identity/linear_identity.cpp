#include "assay/scan/identity/linear_identity.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_set>

#include "assay/base/parallel.h"
#include "assay/base/random.h"
#include "assay/scan/identity/term_search.h"
#include "assay/stats/centring.h"
#include "assay/stats/chance.h"
#include "assay/stats/quantile.h"

namespace assay {
namespace {

constexpr size_t kIdentitySampleRows = 768;
constexpr size_t kFewestIdentityRows = 8;
constexpr size_t kMostTermsOfANearFit = 5;
constexpr double kMostUnexplainedByANearFit = 1e-3;

// In random order. At least half are off the commonest value, so that a rare class or amount is
// seen.
std::vector<Row> draw_identity_sample(Coded outcomes, int32_t commonest, size_t on_commonest,
                                      uint64_t seed) {
  const size_t rows = outcomes.codes.size();
  const size_t off = rows - on_commonest;
  const size_t wanted_off =
      std::min(off, std::max(kIdentitySampleRows / 2, off * kIdentitySampleRows / rows));
  std::array wanted = {wanted_off, kIdentitySampleRows - std::min(wanted_off, kIdentitySampleRows)};
  std::array left = {off, on_commonest};
  Random random(seed, "identity sample");
  std::vector<Row> sample;
  for (Row row = 0; row < rows; ++row) {
    const size_t kind = outcomes.codes[row] == commonest ? 1 : 0;
    if (random.below(static_cast<uint32_t>(left[kind]--)) >= wanted[kind]) continue;
    --wanted[kind];
    sample.push_back(row);
  }
  random.shuffle(std::span(sample));
  return sample;
}

// The rows that a fit misses by no more than a few times what it misses most rows by.
std::vector<size_t> rows_near(const TermSample& sample, const LinearFit& fit, double times) {
  std::vector<double> misses(sample.target.size());
  for (size_t row = 0; row < misses.size(); ++row)
    misses[row] = std::abs(fit.residual(sample, row));
  std::vector<double> sorted = misses;
  std::erase_if(sorted, [](double miss) { return std::isnan(miss); });
  if (sorted.empty()) return {};
  std::ranges::sort(sorted);
  const double most = times * quantile(sorted, 0.85) + 1e-9 * sorted.back();
  std::vector<size_t> rows;
  for (size_t row = 0; row < misses.size(); ++row) {
    if (misses[row] <= most) rows.push_back(row);
  }
  return rows;
}

// Least trimmed squares: refits to the closest rows, so that exceptions lose their pull.
LinearFit without_exceptions(const TermSample& sample, LinearFit fit) {
  constexpr int kSteps = 5;
  const std::vector<size_t> terms = fit.terms;
  for (int step = 0; step < kSteps; ++step) {
    fit = fit_needed_terms(sample, terms, rows_near(sample, fit, 1));
  }
  return fit;
}

bool is_closer(const std::optional<LinearIdentity>& first,
               const std::optional<LinearIdentity>& second) {
  if (!first || !second) return first.has_value();
  if (first->closeness != second->closeness) return first->closeness > second->closeness;
  return first->exceptions < second->exceptions;
}

bool is_exact(const std::optional<LinearIdentity>& identity) {
  return identity && identity->closeness == Closeness::kExact;
}

class IdentitySearch {
 public:
  IdentitySearch(const Scan& scan, std::span<const Feature* const> features, TermScale scale,
                 std::vector<Row> sampled, int32_t commonest)
      : scan_(&scan),
        scale_(scale),
        commonest_(commonest),
        target_(scan.data.target.kind == TargetKind::kBinary
                    ? Term{.codes = scan.data.target.classes}
                    : Term{.values = scan.target().values()}),
        features_(features.begin(), features.end()),
        sampled_(std::move(sampled)) {
    for (const Feature* feature : features) {
      terms_.push_back({feature->column->values(), feature->column->codes()});
    }
  }

  std::optional<LinearIdentity> run() {
    constexpr int kMostSamples = 4;
    for (int attempt = 0; attempt < kMostSamples; ++attempt) {
      if (!gather_sample()) break;
      search_past_copies();
      if (is_exact(best_) || missed_.empty()) break;
      // A term that is seldom other than zero shows only in the rows that the sample lacked.
      sampled_.insert(sampled_.begin(), missed_.begin(), missed_.end());
      missed_.clear();
    }
    return best_;
  }

 private:
  struct Tally {
    size_t rows = 0;
    size_t failed = 0;

    void add(RowFit fit) {
      rows += fit != RowFit::kEmpty ? 1 : 0;
      failed += fit == RowFit::kFails ? 1 : 0;
    }
    bool mostly_holds() const { return rows > 0 && 10 * failed <= rows; }
  };

  bool gather_sample() {
    std::erase_if(sampled_, [&](Row row) { return std::isnan(target_.at(row, scale_)); });
    if (sampled_.size() < kFewestIdentityRows) return false;
    sample_.target = target_.cells(sampled_, scale_);
    sample_.terms.resize(terms_.size());
    parallel_for(terms_.size(),
                 [&](size_t i) { sample_.terms[i] = terms_[i].cells(sampled_, scale_); });
    return true;
  }

  // A column that is all but the target by itself leaves nothing for the terms to explain.
  void search_past_copies() {
    constexpr int kMostCopies = 4;
    for (int copies = 0; copies <= kMostCopies; ++copies) {
      const LinearFit last = search_sample();
      if (is_exact(best_) || last.terms.empty() || last.unexplained > 0.01) return;
      const LinearFit lean = fit_needed_terms(sample_, last.terms, last.rows, 4);
      if (lean.terms.size() != 1) return;
      std::ranges::fill(sample_.terms[lean.terms.front()], 0);
    }
  }

  // On all rows, and then on those that the fit so far comes near. Returns the last fit.
  LinearFit search_sample() {
    constexpr int kRounds = 3;
    std::vector<size_t> rows(sampled_.size());
    std::iota(rows.begin(), rows.end(), 0);
    LinearFit fit;
    for (int round = 0; round < kRounds; ++round) {
      fit = search_terms(sample_, rows, fit.terms);
      if (fit.unexplained < 0.01) {
        // Two identities with rounded cells fit a little better mixed than either does alone.
        judge(fit_needed_terms(sample_, fit.terms, fit.rows, 4));
        if (!is_exact(best_)) judge(fit);
        if (is_exact(best_) || fit.unexplained < 1e-14) break;
      }
      const LinearFit trimmed = without_exceptions(sample_, fit);
      // At first, wild values of the target may have hidden everything.
      const bool promising = trimmed.unexplained < (round == 0 ? 0.25 : 0.05);
      if (!promising && round > 0) break;
      std::vector<size_t> near = rows_near(sample_, trimmed, promising ? 3 : 6);
      if (near == rows || near.size() < kFewestIdentityRows) break;
      rows = std::move(near);
    }
    return fit;
  }

  void judge(const LinearFit& fit) {
    if (fit.terms.empty() || (fit.terms == judged_.terms && fit.rows == judged_.rows)) return;
    judged_ = fit;
    const TargetFormula formula(fit, sampled_, target_, terms_, scale_);
    Tally tally;
    for (const Row row : sampled_) tally.add(formula.fit_of(row));
    const bool near = fit.unexplained < 2 * kMostUnexplainedByANearFit && is_joint_and_close(fit);
    if (!near && 4 * tally.failed > tally.rows) return;
    std::optional<LinearIdentity> identity = verify(fit, formula, near);
    if (!identity || fit.terms.size() < 2) return;
    weigh_chance(*identity, fit, formula);
    if (identity->surprise_by_rows >= surprise_needed(1, 1e-4) && is_closer(identity, best_)) {
      best_ = std::move(identity);
    }
  }

  // Neither one strong column nor a few outliers make the fit.
  bool is_joint_and_close(const LinearFit& fit) const {
    if (fit.terms.size() < 2 || fit.terms.size() > kMostTermsOfANearFit) return false;
    if (std::ranges::any_of(fit.terms, [&](size_t term) {
          return fit_needed_terms(sample_, {&term, 1}, fit.rows).unexplained < 0.01;
        })) {
      return false;
    }
    // Any column that bears on the target shaves a little off a near fit, and is no part of it.
    if (fit_needed_terms(sample_, fit.terms, fit.rows, 1).terms.size() < fit.terms.size())
      return false;
    std::vector<double> misses;
    std::vector<double> targets;
    for (const size_t row : fit.rows) {
      misses.push_back(std::abs(fit.residual(sample_, row)));
      targets.push_back(sample_.target[row]);
    }
    std::ranges::sort(misses);
    std::ranges::sort(targets);
    return quantile(misses, 0.5) <= 0.05 * (quantile(targets, 0.9) - quantile(targets, 0.1));
  }

  // A term that is mostly at one value must earn its place in the other rows.
  bool holds_where_terms_move(const LinearFit& fit, const TargetFormula& formula) const {
    return std::ranges::all_of(fit.terms, [&](size_t term) {
      std::vector<double> cells;
      cells.reserve(fit.rows.size());
      for (const size_t row : fit.rows) cells.push_back(sample_.terms[term][row]);
      std::ranges::sort(cells);
      Tally tally;
      for (size_t row = 0; row < sampled_.size(); ++row) {
        if (sample_.terms[term][row] == cells[cells.size() / 2]) continue;
        tally.add(formula.fit_of(sampled_[row]));
      }
      return tally.rows >= kFewestIdentityRows && 4 * tally.failed <= tally.rows;
    });
  }

  std::optional<LinearIdentity> verify(const LinearFit& fit, const TargetFormula& formula,
                                       bool near) {
    constexpr size_t kMostMissedRows = 48;
    const std::span<const int32_t> outcomes = scan_->probe.outcomes().codes;
    Tally all;
    Tally off_commonest;
    std::vector<Row> missed;
    for (Row row = 0; row < outcomes.size(); ++row) {
      const RowFit result = formula.fit_of(row);
      all.add(result);
      if (outcomes[row] != commonest_) off_commonest.add(result);
      if (result == RowFit::kFails) missed.push_back(row);
    }
    // Exceptions that are this rare were hardly in the sample.
    if (100 * all.failed <= all.rows && outcomes.size() > sampled_.size()) {
      Random(scan_->settings.seed, "identity exceptions").shuffle(std::span(missed));
      missed.resize(std::min(missed.size(), kMostMissedRows));
      missed_ = std::move(missed);
    }
    LinearIdentity identity{.weights = {formula.weights().begin(), formula.weights().end()},
                            .scale = scale_,
                            .closeness = Closeness::kExact,
                            .rows = all.rows,
                            .exceptions = all.failed,
                            .r_squared = r_squared_of(formula)};
    for (const size_t term : fit.terms) identity.terms.push_back(features_[term]);
    if (all.failed == 0) return identity;
    if (all.mostly_holds() && off_commonest.mostly_holds() &&
        holds_where_terms_move(fit, formula)) {
      identity.closeness = Closeness::kInMostRows;
      return identity;
    }
    identity.closeness = Closeness::kNearly;
    if (near && identity.r_squared >= 1 - kMostUnexplainedByANearFit) return identity;
    return std::nullopt;
  }

  double r_squared_of(const TargetFormula& formula) const {
    std::vector<double> targets;
    double left = 0;
    for (Row row = 0; row < scan_->data.table.rows(); ++row) {
      const double residual = formula.residual(row);
      if (std::isnan(residual)) continue;
      left += residual * residual;
      targets.push_back(target_.at(row, scale_));
    }
    subtract_mean(targets);
    return 1 - left / dot_product(targets, targets);
  }

  // A space of d dimensions holds at most c^d of the targets that can be spelled with c values;
  // and each row beyond d lands within the fit's precision only by luck.
  double surprise_on(std::span<const Row> rows, const LinearFit& fit, const TargetFormula& formula,
                     bool exact_rows) const {
    std::map<int32_t, size_t> by_outcome;
    size_t held = 0;
    for (const Row row : rows) {
      if (exact_rows && formula.fit_of(row) == RowFit::kFails) continue;
      ++by_outcome[scan_->probe.outcomes().codes[row]];
      ++held;
    }
    const size_t free = fit.terms.size() + 1;
    if (held <= free) return 0;
    std::vector<size_t> counts;
    counts.reserve(by_outcome.size());
    for (const auto& [outcome, count] : by_outcome) counts.push_back(count);
    const double by_order =
        log_orderings(counts) -
        static_cast<double>(free) * std::log(static_cast<double>(counts.size()));
    const double by_precision =
        static_cast<double>(held - free) * -std::log(4 * std::max(fit.unexplained, 1e-16)) / 2;
    return std::min(by_order, by_precision) - log_choose(terms_.size(), fit.terms.size()) -
           log_choose(rows.size(), held);
  }

  void weigh_chance(LinearIdentity& identity, const LinearFit& fit,
                    const TargetFormula& formula) const {
    constexpr size_t kEnoughEntities = 20'000;
    std::span<const Row> independent = scan_->probe.independent_rows();
    if (independent.empty() || independent.size() > kEnoughEntities) independent = sampled_;
    std::vector<Row> rows(independent.begin(), independent.end());
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    std::erase_if(rows, [&](Row row) { return std::isnan(formula.residual(row)); });
    const bool exact_rows = identity.closeness != Closeness::kNearly;
    identity.surprise_by_rows = surprise_on(rows, fit, formula, exact_rows);
    std::unordered_set<uint64_t> patterns;
    std::erase_if(rows, [&](Row row) {
      uint64_t pattern = 0;
      for (const size_t term : fit.terms) {
        pattern = mix_bits(pattern + 1 + std::bit_cast<uint64_t>(terms_[term].at(row, scale_)));
      }
      return !patterns.insert(pattern).second;
    });
    identity.surprise = surprise_on(rows, fit, formula, exact_rows);
  }

  const Scan* scan_;
  TermScale scale_;
  int32_t commonest_;
  Term target_;
  std::vector<const Feature*> features_;
  std::vector<Term> terms_;
  std::vector<Row> sampled_;
  TermSample sample_;
  LinearFit judged_;
  std::vector<Row> missed_;
  std::optional<LinearIdentity> best_;
};

}  // namespace

std::optional<LinearIdentity> find_linear_identity(const Scan& scan,
                                                   std::span<const Feature* const> features) {
  const TargetKind kind = scan.data.target.kind;
  if (kind != TargetKind::kBinary && scan.target().is_text()) return std::nullopt;
  std::vector<const Feature*> usable;
  std::ranges::copy_if(features, std::back_inserter(usable), [](const Feature* feature) {
    return feature->column->levels().size() <= 2;
  });
  if (usable.size() < 2) return std::nullopt;

  const Coded outcomes = scan.probe.outcomes();
  const std::vector<size_t> sizes = outcomes.level_sizes();
  const auto commonest = static_cast<int32_t>(std::ranges::max_element(sizes) - sizes.begin());
  const std::vector<Row> sampled =
      draw_identity_sample(outcomes, commonest, sizes[commonest], scan.settings.seed);
  const bool has_gaps = std::ranges::any_of(
      usable, [](const Feature* feature) { return feature->facts.missing > 0; });

  std::optional<LinearIdentity> best;
  for (const TermScale scale :
       {TermScale::kPlain, TermScale::kEmptyIsZero, TermScale::kLogarithm}) {
    if (scale == TermScale::kEmptyIsZero && !has_gaps) continue;
    if (scale == TermScale::kLogarithm && kind == TargetKind::kBinary) continue;
    auto found = IdentitySearch(scan, usable, scale, sampled, commonest).run();
    if (is_closer(found, best) || (is_exact(found) && found->rows > best->rows)) {
      best = std::move(found);
    }
    if (is_exact(best) && best->rows == scan.data.table.rows()) break;
  }
  return best;
}

}  // namespace assay
