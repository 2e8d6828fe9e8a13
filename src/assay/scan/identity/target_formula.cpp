#include "assay/scan/identity/target_formula.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "assay/stats/centring.h"
#include "assay/table/cells/spelling.h"

namespace assay {
namespace {

// Six significant digits, as %g writes; a float32 has seven.
constexpr double kRelativeRounding = 5e-6;
constexpr double kNegligibleShareOfSpread = 1e-7;
constexpr double kMostRoundingInSpread = 0.02;

// By the series of atanh, since std::log differs in its last bit between CPUs.
double portable_log(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent) * std::numbers::sqrt2;
  const double z = (fraction - 1) / (fraction + 1);
  double series = 0;
  for (int odd = 15; odd > 0; odd -= 2) series = series * (z * z) + 1.0 / odd;
  return 2 * z * series + (exponent - 0.5) * std::numbers::ln2;
}

// The coarsest of 1, 0.1, 0.01 ... that every cell is a multiple of, as a float32 may hold it.
double last_place(const Term& term, std::span<const Row> rows) {
  double units = 1;
  for (int decimals = 0; decimals <= 9; ++decimals, units *= 10) {
    const bool finer = std::ranges::any_of(rows, [&](Row row) {
      const double count = term.at(row) * units;
      return std::abs(count - std::round(count)) > 1e-7 * std::abs(count);
    });
    if (!finer) return 1 / units;
  }
  return 0;
}

double middle_value(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

double mean_distance(std::span<const double> values, double centre) {
  double sum = 0;
  for (const double value : values) sum += std::abs(value - centre);
  return sum / static_cast<double>(values.size());
}

}  // namespace

double Term::at(Row row, TermScale scale) const {
  const double value = codes.empty() ? values[row] : codes[row];
  if (codes.empty() ? !std::isfinite(value) : value < 0) {
    return scale == TermScale::kEmptyIsZero && !std::isinf(value) ? 0 : kMissingValue;
  }
  if (scale != TermScale::kLogarithm) return value;
  return value == 0 ? kMissingValue : portable_log(std::abs(value));
}

std::vector<double> Term::cells(std::span<const Row> rows, TermScale scale) const {
  std::vector<double> taken(rows.size());
  std::ranges::transform(rows, taken.begin(), [&](Row row) { return at(row, scale); });
  return taken;
}

TargetFormula::TargetFormula(const LinearFit& fit, std::span<const Row> sampled, const Term& target,
                             std::span<const Term> terms, TermScale scale)
    : scale_(scale),
      target_{target, last_place(target, sampled) / 2},
      weights_(fit.weights),
      intercept_(fit.intercept),
      weight_error_(2 / std::sqrt(static_cast<double>(fit.rows.size()))) {
  std::vector<Row> fitted(fit.rows.size());
  std::ranges::transform(fit.rows, fitted.begin(), [&](size_t i) { return sampled[i]; });
  const std::vector<double> targets = target.cells(fitted, scale);
  spread_ = mean_distance(targets, middle_value(targets));
  for (size_t i = 0; i < fit.terms.size(); ++i) {
    const Term& term = terms[fit.terms[i]];
    std::vector<double> cells = term.cells(fitted, scale);
    const double mean = subtract_mean(cells);
    const double place = last_place(term, sampled);
    // Whole numbers are counts, unless they are amounts that were rounded as the target was.
    const bool is_count =
        place == 1 &&
        (scale == TermScale::kLogarithm ? mean < 5
                                        : target_.rounding < 0.5 || std::abs(weights_[i]) > 1.05);
    parts_.push_back({term, is_count ? 0 : place / 2, mean, mean_distance(cells, 0)});
  }

  std::vector<double> all;
  std::vector<double> own;
  size_t flipped = 0;
  for (const Row row : fitted) {
    all.push_back(rounding_in(row));
    own.push_back(rounding_of(target_, row));
    flipped += is_product_negative(row) != (target.at(row) < 0) ? 1 : 0;
  }
  negative_factor_ = 2 * flipped > fitted.size();
  // The target's own rounding is allowed in full if it leaves the target a dozen values or so.
  const double typical_own = middle_value(own);
  const double most =
      std::max(kMostRoundingInSpread * spread_, spread_ >= 8 * typical_own ? typical_own : 0);
  if (const double typical = middle_value(all); typical > most) rounding_allowed_ = most / typical;
  try_round_weights(sampled, fitted);
}

double TargetFormula::rounding_of(const Part& part, Row row) const {
  const double size = std::abs(part.term.at(row, TermScale::kEmptyIsZero));
  if (scale_ != TermScale::kLogarithm) return part.rounding + kRelativeRounding * size;
  return part.rounding / (size - part.rounding) + kRelativeRounding;
}

double TargetFormula::rounding_in(Row row) const {
  double rounding = rounding_of(target_, row);
  for (size_t i = 0; i < parts_.size(); ++i) {
    rounding += std::abs(weights_[i]) * rounding_of(parts_[i], row);
  }
  return rounding;
}

double TargetFormula::residual(Row row) const {
  double left = target_.term.at(row, scale_) - intercept_;
  for (size_t i = 0; i < parts_.size(); ++i) left -= weights_[i] * parts_[i].term.at(row, scale_);
  return left;
}

bool TargetFormula::is_product_negative(Row row) const {
  bool negative = negative_factor_;
  for (size_t i = 0; i < parts_.size(); ++i) {
    const bool odd_power = std::fmod(std::round(weights_[i]), 2) != 0;
    negative = negative != (odd_power && parts_[i].term.at(row) < 0);
  }
  return negative;
}

// A zero factor makes the product zero, but for rounding; a zero divisor leaves it undefined.
RowFit TargetFormula::fit_of_zeros(Row row) const {
  double product = intercept_;
  bool zero_factor = false;
  for (size_t i = 0; i < parts_.size(); ++i) {
    const double value = parts_[i].term.at(row);
    if (std::isnan(value) || (value == 0 && weights_[i] < 0)) return RowFit::kEmpty;
    zero_factor = zero_factor || value == 0;
    const double size = value == 0 ? parts_[i].rounding : std::abs(value);
    product += size > 0 ? weights_[i] * portable_log(size) : -1e6;
  }
  const double target = std::abs(target_.term.at(row));
  if (std::isnan(target)) return RowFit::kEmpty;
  if (zero_factor) {
    const bool small_enough =
        target == 0 || portable_log(target - target_.rounding) <= product + 0.1;
    return small_enough ? RowFit::kHolds : RowFit::kFails;
  }
  const bool rounded_away = target_.rounding > 0 && product <= portable_log(2 * target_.rounding);
  return rounded_away ? RowFit::kHolds : RowFit::kFails;
}

RowFit TargetFormula::fit_of(Row row) const {
  const double miss = std::abs(residual(row));
  if (scale_ == TermScale::kLogarithm) {
    if (std::isnan(miss)) return fit_of_zeros(row);
    if (is_product_negative(row) != (target_.term.at(row) < 0)) return RowFit::kFails;
  }
  if (std::isnan(miss)) return RowFit::kEmpty;
  if (miss <= kNegligibleShareOfSpread * spread_) return RowFit::kHolds;
  // The weights were fitted to rounded cells, and their error grows away from the middle.
  double slack = 1.1;
  for (const Part& part : parts_) {
    slack += weight_error_ * std::abs(part.term.at(row, scale_) - part.mean) / part.deviation;
  }
  return miss <= std::min(slack, 3.0) * rounding_allowed_ * rounding_in(row) ? RowFit::kHolds
                                                                             : RowFit::kFails;
}

void TargetFormula::try_round_weights(std::span<const Row> rows, std::span<const Row> fitted) {
  const auto failures = [&](const TargetFormula& formula) {
    return std::ranges::count_if(rows,
                                 [&](Row row) { return formula.fit_of(row) == RowFit::kFails; });
  };
  TargetFormula round = *this;
  for (double& weight : round.weights_) {
    const double halves = std::round(2 * weight);
    if (halves != 0 && std::abs(2 * weight - halves) < 0.04) weight = halves / 2;
  }
  round.intercept_ = 0;
  if (failures(round) <= failures(*this)) *this = round;
  if (intercept_ == 0) return;
  // Weighted, since the logarithm of a small rounded number is far off.
  double sum = 0;
  double total = 0;
  for (const Row row : fitted) {
    const double rounding = rounding_in(row) + kNegligibleShareOfSpread * spread_;
    sum += round.residual(row) / (rounding * rounding);
    total += 1 / (rounding * rounding);
  }
  round.intercept_ = sum / total;
  if (failures(round) <= failures(*this)) *this = round;
}

}  // namespace assay
