#include "assay/learn/linear_terms.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace assay {
namespace {

// In standard deviations. It keeps a wild test value from overflowing a float.
constexpr double kFarthestValue = 1e6;

template <class Item, class Items, class ItemOf>
void lay_out(Items& items, RowLayout layout, ItemOf item_of) {
  items.resize(layout.size());
  for (size_t i = 0; i < layout.train; ++i) items[i] = static_cast<Item>(item_of(i));
  for (size_t i = 0; i < layout.test; ++i) {
    items[layout.test_begin() + i] = static_cast<Item>(item_of(layout.train + i));
  }
}

// Adds nothing for values that are constant in training.
void add_scaled(std::vector<double>& values, RowLayout layout, std::vector<LinearTerm>& terms) {
  const std::span train = std::span(values).first(layout.train);
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
  for (const double value : train) {
    if (!std::isfinite(value)) continue;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
  // Brought to between -1 and 1 first, no square can overflow.
  const double centre = lowest / 2 + highest / 2;
  const double shrink = 1 / (highest / 2 - lowest / 2);
  if (lowest >= highest || !std::isfinite(shrink)) return;
  for (double& value : values) {
    value = std::isinf(value) ? std::copysign(1.0, value) : (value - centre) * shrink;
  }
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const double value : train) {
    if (std::isnan(value)) continue;
    ++count;
    sum += value;
    squares += value * value;
  }
  const double mean = sum / count;
  const double scale = std::sqrt(static_cast<double>(layout.train) / (squares - sum * mean));
  lay_out<float>(terms.emplace_back().values, layout, [&](size_t i) {
    if (std::isnan(values[i])) return 0.0;
    return std::clamp((values[i] - mean) * scale, -kFarthestValue, kFarthestValue);
  });
}

void add_number(std::vector<double> values, RowLayout layout, std::vector<LinearTerm>& terms) {
  const auto is_missing = [](double value) { return std::isnan(value); };
  if (std::ranges::any_of(std::span(values).first(layout.train), is_missing)) {
    std::vector<double> missing(values.size());
    std::ranges::transform(values, missing.begin(), is_missing);
    add_scaled(missing, layout, terms);
  }
  add_scaled(values, layout, terms);
}

void add_categories(const Column& column, std::span<const Row> rows, RowLayout layout,
                    std::vector<LinearTerm>& terms) {
  const std::span<const int32_t> levels = column.codes();
  std::vector<uint32_t> code_of(column.levels().size() + 1);
  LinearTerm term{.shares = {0}};
  lay_out<uint32_t>(term.codes, layout, [&](size_t i) {
    uint32_t& code = code_of[levels[rows[i]] - Column::kMissingCode];
    if (i >= layout.train) return code;
    if (code == 0) {
      code = static_cast<uint32_t>(term.shares.size());
      term.shares.push_back(0);
    }
    ++term.shares[code];
    return code;
  });
  for (double& share : term.shares) share /= static_cast<double>(layout.train);
  if (term.shares.size() > 2) terms.push_back(std::move(term));
}

}  // namespace

std::vector<LinearTerm> linear_terms(const Column& column, std::span<const Row> rows,
                                     size_t train) {
  const RowLayout layout{train, rows.size() - train};
  std::vector<LinearTerm> terms;
  std::vector<double> values(rows.size());
  if (!column.is_text()) {
    std::ranges::transform(rows, values.begin(), [&](Row row) { return column.values()[row]; });
    add_number(std::move(values), layout, terms);
    return terms;
  }
  add_categories(column, rows, layout, terms);
  if (const auto order = order_if_often_rare(column, rows.first(train))) {
    std::ranges::transform(rows, values.begin(), std::cref(*order));
    add_scaled(values, layout, terms);
  }
  return terms;
}

}  // namespace assay
