#include "assay/stats/association.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "assay/stats/auc.h"
#include "assay/stats/chance.h"

namespace assay {
namespace {

constexpr size_t kFewestRowsToCorrelate = 4;

double real(size_t count) { return static_cast<double>(count); }

struct MidRanks {
  std::vector<double> of_row;  // NaN where either column is missing.
  double log_orderings = 0;
  size_t rows = 0;
};

MidRanks mid_ranks(Coded column, Coded other) {
  const auto counted = [&](size_t row) { return column.codes[row] >= 0 && other.codes[row] >= 0; };
  std::vector<size_t> sizes(column.count);
  for (size_t row = 0; row < column.codes.size(); ++row) {
    if (counted(row)) ++sizes[column.level(row)];
  }
  MidRanks ranks{std::vector(column.codes.size(), std::numeric_limits<double>::quiet_NaN()),
                 log_orderings(sizes)};
  std::vector<double> of_code(column.count);
  for (size_t code = 0; code < column.count; ++code) {
    of_code[code] = real(ranks.rows) + real(sizes[code]) / 2;
    ranks.rows += sizes[code];
  }
  for (size_t row = 0; row < column.codes.size(); ++row) {
    if (counted(row)) ranks.of_row[row] = of_code[column.level(row)];
  }
  return ranks;
}

double normal_auc_surprise(double auc, size_t first, size_t second) {
  const double excess = std::max(auc - 0.5, 0.0);
  return 6 * excess * excess * real(first) * real(second) / real(first + second + 1);
}

// Counts the orders with this few pairs the wrong way round. It is far tighter than the normal
// bound when one class is tiny.
double counted_auc_surprise(double auc, size_t first, size_t second) {
  const size_t smaller = std::min(first, second);
  const auto wrong_pairs = static_cast<size_t>(std::ceil((1 - auc) * real(first) * real(second)));
  return log_choose(first + second, smaller) - log_choose(wrong_pairs + smaller, smaller);
}

// Of a fit that explains this share of the variance, with `freedom` rows to spare.
double explained_surprise(double share, double freedom) {
  return -freedom / 2 * std::log(std::max(1 - share, 1e-12));
}

struct Categories {
  std::vector<uint32_t> of_row;
  std::vector<size_t> sizes;
  size_t used = 0;
};

Categories pool_single_values(Coded feature) {
  const std::vector<size_t> sizes = feature.level_sizes();
  Categories categories{std::vector<uint32_t>(feature.codes.size()), {0}};
  std::vector<uint32_t> category_of(sizes.size());
  for (size_t level = 0; level < sizes.size(); ++level) {
    if (sizes[level] < 2) {
      categories.sizes[0] += sizes[level];
      continue;
    }
    category_of[level] = static_cast<uint32_t>(categories.sizes.size());
    categories.sizes.push_back(sizes[level]);
  }
  for (size_t row = 0; row < feature.codes.size(); ++row) {
    categories.of_row[row] = category_of[feature.level(row)];
  }
  categories.used = categories.sizes.size() - (categories.sizes[0] == 0 ? 1 : 0);
  return categories;
}

// `members` holds the category of each row of one class. `tally` is all zeros before and after.
Association look_up_one_class(std::span<const uint32_t> members, const Categories& categories,
                              std::vector<size_t>& tally) {
  const size_t rows = categories.of_row.size();
  const size_t positives = members.size();
  const size_t negatives = rows - positives;
  for (const uint32_t category : members) ++tally[category];
  size_t right = 0;
  size_t wrong = 0;
  for (const uint32_t category : members) {
    const size_t inside = std::exchange(tally[category], 0);
    if (inside == 0) continue;
    const size_t others = categories.sizes[category] - 1;
    if ((inside - 1) * (rows - 1) > (positives - 1) * others) right += inside;
    if (inside * (rows - 1) > positives * others) wrong += others + 1 - inside;
  }
  const double score = (1 + real(right) / real(positives) - real(wrong) / real(negatives)) / 2;
  // Rows vouch for each other in pairs, which doubles the variance; and the count of orders must
  // allow for every choice of the categories that are called positive.
  const double choices = log_choose(categories.used, std::min(categories.used, positives) / 2);
  return {.score = score,
          .precision = right == 0 ? 0 : real(right) / real(right + wrong),
          .surprise = std::max(normal_auc_surprise(score, positives, negatives) / 2,
                               counted_auc_surprise(score, positives, negatives) - choices)};
}

}  // namespace

double auc_surprise(double auc, size_t first, size_t second) {
  return std::max(normal_auc_surprise(auc, first, second),
                  counted_auc_surprise(auc, first, second));
}

Association class_separation(Coded feature, Coded classes) {
  const MidRanks ranks = mid_ranks(feature, classes);
  struct ClassRanks {
    std::vector<float> ranks;
    double sum = 0;
  };
  std::vector<ClassRanks> by_class(classes.count);
  for (size_t row = 0; row < feature.codes.size(); ++row) {
    if (feature.codes[row] < 0) continue;
    ClassRanks& of_class = by_class[classes.level(row)];
    of_class.ranks.push_back(static_cast<float>(ranks.of_row[row]));
    of_class.sum += ranks.of_row[row];
  }
  std::erase_if(by_class, [](const ClassRanks& one) { return one.ranks.empty(); });
  if (by_class.size() < 2) return {};
  std::ranges::stable_sort(by_class, {},
                           [](const ClassRanks& one) { return one.sum / real(one.ranks.size()); });
  double weighted = 0;
  double weights = 0;
  double surprise = 0;
  for (size_t upper = 1; upper < by_class.size(); ++upper) {
    std::vector<float>& scores = by_class[upper - 1].ranks;
    const std::vector<float>& higher = by_class[upper].ranks;
    const size_t lower = scores.size();
    std::vector<uint8_t> labels(lower, 0);
    labels.resize(lower + higher.size(), 1);
    scores.insert(scores.end(), higher.begin(), higher.end());
    const double auc = roc_auc(scores, labels);
    const double weight = real(std::min(lower, higher.size()));
    weighted += weight * auc;
    weights += weight;
    surprise += auc_surprise(auc, lower, higher.size());
  }
  // A class in the middle is in two pairs, and the order of the classes was chosen to fit.
  surprise = surprise / (by_class.size() > 2 ? 2 : 1) - log_factorial(by_class.size());
  const double score = weighted / weights;
  return {"roc_auc", score, std::max(2 * score - 1, 0.0), 1, surprise, ranks.rows};
}

double linear_correlation(std::span<const double> first, std::span<const double> second) {
  const auto counted = [&](size_t row) { return std::isfinite(first[row] + second[row]); };
  double rows = 0;
  double first_mean = 0;
  double second_mean = 0;
  for (size_t row = 0; row < first.size(); ++row) {
    if (!counted(row)) continue;
    ++rows;
    first_mean += first[row];
    second_mean += second[row];
  }
  if (rows == 0) return 0;
  first_mean /= rows;
  second_mean /= rows;
  double together = 0;
  double first_squares = 0;
  double second_squares = 0;
  for (size_t row = 0; row < first.size(); ++row) {
    if (!counted(row)) continue;
    together += (first[row] - first_mean) * (second[row] - second_mean);
    first_squares += (first[row] - first_mean) * (first[row] - first_mean);
    second_squares += (second[row] - second_mean) * (second[row] - second_mean);
  }
  const double correlation = together / (std::sqrt(first_squares) * std::sqrt(second_squares));
  return std::isfinite(correlation) ? std::clamp(correlation, -1.0, 1.0) : 0;
}

Association rank_correlation(Coded feature, Coded values) {
  const MidRanks first = mid_ranks(feature, values);
  const MidRanks second = mid_ranks(values, feature);
  if (first.rows < kFewestRowsToCorrelate) return {};
  const double score = std::abs(linear_correlation(first.of_row, second.of_row));
  // Where nearly all values tie, few rows can differ, however many there are.
  const double surprise = std::min({explained_surprise(score * score, real(first.rows - 3)),
                                    first.log_orderings, second.log_orderings});
  return {"spearman", score, score, 1, surprise, first.rows};
}

Association class_lookup(Coded feature, Coded classes) {
  const Categories categories = pool_single_values(feature);
  std::vector<std::vector<uint32_t>> members(classes.count);
  for (size_t row = 0; row < classes.codes.size(); ++row) {
    members[classes.level(row)].push_back(categories.of_row[row]);
  }
  // A class of one row has no other row to be predicted from.
  std::erase_if(members, [](const auto& one) { return one.size() < 2; });
  if (members.size() < 2) return {};
  std::vector<size_t> tally(categories.sizes.size());
  Association best;
  Association mean{.precision = 0};
  for (const auto& of_class : members) {
    const Association one = look_up_one_class(of_class, categories, tally);
    // Of two classes that score alike, the rarer one's precision is the one that tells.
    if (one.score > best.score + 1e-9) best = one;
    if (one.score > best.score - 1e-9) best.precision = std::min(best.precision, one.precision);
    mean.score += one.score / real(members.size());
    mean.precision += one.precision / real(members.size());
    mean.surprise = std::max(mean.surprise, one.surprise);
  }
  const Association& chosen = categories.used <= 2 || members.size() == 2 ? best : mean;
  return {"balanced_accuracy",
          chosen.score,
          std::max(2 * chosen.score - 1, 0.0),
          chosen.precision,
          chosen.surprise - std::log(real(members.size())),
          classes.codes.size()};
}

Association rank_lookup(Coded feature, Coded values) {
  const Categories categories = pool_single_values(feature);
  const MidRanks ranks = mid_ranks(values, values);
  if (ranks.rows < kFewestRowsToCorrelate || values.count < 2) return {};
  const double mean = real(ranks.rows) / 2;
  std::vector<double> sums(categories.sizes.size());
  for (size_t row = 0; row < ranks.rows; ++row) sums[categories.of_row[row]] += ranks.of_row[row];
  double errors = 0;
  double spread = 0;
  for (size_t row = 0; row < ranks.rows; ++row) {
    const double rank = ranks.of_row[row];
    const size_t others = categories.sizes[categories.of_row[row]] - 1;
    const double guess = others == 0 ? mean : (sums[categories.of_row[row]] - rank) / real(others);
    errors += (rank - guess) * (rank - guess);
    spread += (rank - mean) * (rank - mean);
  }
  const double score = std::max(1 - errors / spread, 0.0);
  const double surprise =
      std::min(explained_surprise(score, real(ranks.rows - categories.used) / 2),
               ranks.log_orderings - log_factorial(std::min(categories.used, values.count)));
  return {"r_squared", score, std::sqrt(score), 1, surprise, ranks.rows};
}

}  // namespace assay
