#include "assay/scan/panel/encoding_fit.h"

#include <algorithm>
#include <functional>
#include <set>

namespace assay {
namespace {

using LabelGroup = LabelGroups::Group;

struct EncodingForm {
  std::string_view name;
  std::function<double(const LabelGroup&)> value;
  bool leaves_one_out = false;
  size_t parameters = 0;  // That were fitted to the column.
};

LabelGroup group_seen_by(const LabelGroups& groups, Row row, bool leaves_one_out) {
  LabelGroup group = groups.groups[groups.group_of[row]];
  if (!leaves_one_out) return group;
  const double own = (*groups.label)[row];
  return {group.rows - 1, group.sum - own, group.squares - own * own};
}

// The weight m and the prior sum a of (sum + a) / (rows + m), by least squares.
std::pair<double, double> fit_smoothing(const Series& column, const LabelGroups& groups,
                                        bool leaves_one_out, double rough_weight) {
  double total = 0;
  double x = 0;
  double y = 0;
  double xx = 0;
  double xy = 0;
  const double prior = groups.all.sum / groups.all.rows;
  for (const Row row : groups.examples) {
    const LabelGroup group = group_seen_by(groups, row, leaves_one_out);
    if (!std::isfinite(column[row]) || column.agrees(column[row], {prior})) continue;
    const double weight = 1 / ((group.rows + rough_weight) * (group.rows + rough_weight));
    const double pull = column[row] - prior;
    const double shortfall = group.sum - column[row] * group.rows;
    total += weight;
    x += weight * pull;
    y += weight * shortfall;
    xx += weight * pull * pull;
    xy += weight * pull * shortfall;
  }
  const double m = (total * xy - x * y) / (total * xx - x * x);
  return {m, m * prior - (y - m * x) / total};
}

void add_smoothed_forms(std::vector<EncodingForm>& forms, const Series& column,
                        const LabelGroups& groups, bool leaves_one_out) {
  const auto add = [&](double m, double a, size_t parameters) {
    if (!(m > 0)) return;
    forms.push_back({leaves_one_out ? "smoothed leave-one-out mean" : "smoothed mean",
                     [=](const LabelGroup& group) { return (group.sum + a) / (group.rows + m); },
                     leaves_one_out, parameters});
  };
  const double rough = fit_smoothing(column, groups, leaves_one_out, 10).first;
  if (!(rough > 0)) return;
  const auto [m, a] = fit_smoothing(column, groups, leaves_one_out, rough);
  // Rounding blurs the fit, and people choose round weights.
  const double prior = groups.all.sum / groups.all.rows;
  for (const double unit : {1.0, 5.0, 50.0}) {
    add(unit * std::rint(m / unit), unit * std::rint(m / unit) * prior, 1);
  }
  add(m, m * prior, 1);
  add(std::rint(m), std::rint(a), 2);
  add(m, a, 2);
}

// The blends of category_encoders' and scikit-learn's TargetEncoder, with their defaults.
void add_blended_forms(std::vector<EncodingForm>& forms, const LabelGroups& groups) {
  const double prior = groups.all.sum / groups.all.rows;
  const auto blend = [=](const LabelGroup& group, double trust) {
    return prior + trust * (group.sum / group.rows - prior);
  };
  for (const auto& [rows, width] : {std::pair(20.0, 10.0), std::pair(1.0, 1.0)}) {
    forms.push_back({"smoothed mean", [=, middle = rows, scale = width](const LabelGroup& group) {
                       return blend(group, 1 / (1 + std::exp((middle - group.rows) / scale)));
                     }});
  }
  forms.push_back({"smoothed mean", [=, overall = groups.all.variance()](const LabelGroup& group) {
                     return blend(group,
                                  group.rows * overall / (group.rows * overall + group.variance()));
                   }});
}

void add_log_odds_forms(std::vector<EncodingForm>& forms, const Series& column,
                        const LabelGroups& groups) {
  for (const double added : {0.0, 0.5, 1.0}) {
    // A pure group has no odds, and gets whatever small constant kept them finite.
    const auto log_odds = [=](const LabelGroup& group) {
      return std::log((group.sum + added) / (group.rows - group.sum + added));
    };
    for (const double sign : {1.0, -1.0}) {
      double least = std::numeric_limits<double>::infinity();
      double greatest = -least;
      for (const Row row :
           std::span(groups.examples).first(std::min<size_t>(groups.examples.size(), 200))) {
        const double offset = column[row] - sign * log_odds(group_seen_by(groups, row, false));
        if (!std::isfinite(offset)) continue;
        least = std::min(least, offset);
        greatest = std::max(greatest, offset);
      }
      forms.push_back(
          {"weight of evidence",
           [=](const LabelGroup& group) { return sign * log_odds(group) + (least + greatest) / 2; },
           false, 1});
    }
  }
}

std::vector<EncodingForm> encoding_forms(const Series& column, const LabelGroups& groups) {
  const auto mean = [](const LabelGroup& group) { return group.sum / group.rows; };
  const auto sum = [](const LabelGroup& group) { return group.sum; };
  std::vector<EncodingForm> forms{
      {"mean", mean},
      {"sum", sum},
      {"percentage", [](const LabelGroup& group) { return 100 * group.sum / group.rows; }},
      {"leave-one-out mean", mean, true},
      {"leave-one-out sum", sum, true}};
  add_blended_forms(forms, groups);
  add_smoothed_forms(forms, column, groups, false);
  add_smoothed_forms(forms, column, groups, true);
  if (groups.is_binary) add_log_odds_forms(forms, column, groups);
  return forms;
}

class EncodingTrial {
 public:
  EncodingTrial(const Series& column, const LabelGroups& groups, const EncodingForm& form)
      : column_(&column), groups_(&groups), form_(&form) {}

  // The rows in which the form holds; none if it fails in over one in a hundred.
  std::vector<Row> matches(std::span<const Row> rows) const {
    const Estimate prior{groups_->all.sum / groups_->all.rows};
    std::vector<Row> matched;
    size_t exceptions = 0;
    for (const Row row : rows) {
      const double cell = (*column_)[row];
      if (groups_->group_of[row] < 0 || !std::isfinite(cell)) continue;
      const Estimate estimate = estimate_for(group_seen_by(*groups_, row, form_->leaves_one_out));
      if (!estimate.known()) continue;
      if (column_->agrees(cell, estimate)) {
        matched.push_back(row);
      } else if (!is_fallback(row, prior) && ++exceptions > 2 + matched.size() / 20) {
        return {};
      }
    }
    return 100 * exceptions <= matched.size() ? matched : std::vector<Row>();
  }

  // Each group counts by how unlikely another sample's estimate is to land on its own.
  double surprise(std::span<const Row> examples) const {
    std::set<double> sums;
    std::set<double> sizes;
    size_t one_in_n = 0;
    for (const Row row : examples) {
      const LabelGroup& group = groups_->groups[groups_->group_of[row]];
      sums.insert(group.sum);
      sizes.insert(group.rows);
      const double rarer = std::min(group.sum, group.rows - group.sum);
      one_in_n += rarer > 0 && std::fmod(group.rows, rarer) == 0 ? 1 : 0;
    }
    // With one winner a race, the size of the field gives the mean label, and is known.
    const bool by_design =
        !form_->leaves_one_out && groups_->is_binary && one_in_n == examples.size();
    if (by_design || (sums.size() == 1 && !form_->leaves_one_out)) return 0;
    std::vector<double> surprises;
    surprises.reserve(examples.size());
    for (const Row row : examples)
      surprises.push_back(surprise_of(groups_->groups[groups_->group_of[row]], sizes.size() == 1));
    // Each fitted parameter buys one group.
    std::ranges::sort(surprises);
    double total = 0;
    for (size_t i = 0; i + form_->parameters < surprises.size(); ++i) total += surprises[i];
    return total;
  }

 private:
  // Encoders give small groups the overall mean.
  bool is_fallback(Row row, Estimate prior) const {
    constexpr double kLargestSmallGroup = 100;
    return groups_->groups[groups_->group_of[row]].rows <= kLargestSmallGroup &&
           column_->agrees((*column_)[row], prior) &&
           column_->tolerance(prior.value) < 1e-3 * std::abs(prior.value);
  }

  double moved_by(LabelGroup group, double step) const {
    const double before = form_->value(group);
    group.sum += step;
    return std::abs(form_->value(group) - before);
  }

  Estimate estimate_for(const LabelGroup& group) const {
    const double value = form_->value(group);
    const double fit_error = form_->parameters > 0 ? column_->tolerance(value) / 2 : 0;
    const double label_error = groups_->label->error(group.sum / std::max(group.rows, 1.0));
    if (label_error == 0) return {value, fit_error};
    return {value, fit_error + moved_by(group, label_error * std::min(group.rows,
                                                                      3 * std::sqrt(group.rows)))};
  }

  double surprise_of(const LabelGroup& group, bool equal_sizes) const {
    const double deviation = std::sqrt(group.rows * group.variance());
    const double slope = moved_by(group, 1e-3 * deviation) / (1e-3 * deviation);
    const Estimate estimate = estimate_for(group);
    double target = 2 * (column_->tolerance(estimate.value) + estimate.slack) / slope;
    // Whole labels have few possible sums, and another sample of the same size shares them.
    const bool whole = groups_->label->error(1) == 0;
    if (whole && (equal_sizes || group.rows < 50 || slope >= 1)) target = std::max(target, 1.0);
    const double chance = target / (2.5 * deviation);
    return chance > 0 && chance < 1 ? -std::log(chance) : 0;
  }

  const Series* column_;
  const LabelGroups* groups_;
  const EncodingForm* form_;
};

}  // namespace

double LabelGroups::Group::variance() const {
  const double spread = squares / rows - (sum / rows) * (sum / rows);
  return spread > 1e-12 * squares / rows ? spread : 0;
}

LabelGroups::LabelGroups(const Series& labels, const Distinct& key, std::span<const Row> fitted)
    : label(&labels), group_of(key.codes), rows(fitted), groups(key.count()) {
  constexpr size_t kMostExamples = 2000;
  const size_t step = groups.size() / kMostExamples + 1;
  const auto add = [](Group& group, double value) {
    group = {group.rows + 1, group.sum + value, group.squares + value * value};
  };
  for (const Row row : fitted) {
    const double value = labels[row];
    is_binary = is_binary && value * value == value;
    add(all, value);
    const int32_t group = group_of[row];
    if (group < 0) continue;
    if (groups[group].rows == 0 && static_cast<size_t>(group) % step == 0) examples.push_back(row);
    add(groups[group], value);
  }
}

std::optional<Encoding> fit_encoding(const Series& column, const LabelGroups& groups,
                                     double surprise_needed) {
  for (const EncodingForm& form : encoding_forms(column, groups)) {
    const EncodingTrial trial(column, groups, form);
    if (trial.surprise(trial.matches(groups.examples)) < surprise_needed) continue;
    Encoding encoding{form.name, trial.matches(groups.rows)};
    if (encoding.rows.empty()) continue;
    std::vector<uint8_t> seen(groups.groups.size());
    for (const Row row : encoding.rows) seen[groups.group_of[row]] = 1;
    encoding.groups = static_cast<size_t>(std::ranges::count(seen, 1));
    return encoding;
  }
  return std::nullopt;
}

}  // namespace assay
