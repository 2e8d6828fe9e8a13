#include "assay/leakage/suspects/view.h"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/core.h>

#include "assay/base/text.h"

namespace assay {
namespace {

std::vector<uint8_t> bins_by_size(std::span<const size_t> sizes) {
  std::vector<size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t code) { return sizes[code]; });
  std::vector<uint8_t> bins(sizes.size());
  for (size_t rank = 0; rank < order.size(); ++rank) {
    bins[order[rank]] = static_cast<uint8_t>(std::min(rank + 1, View::kBins - 1));
  }
  return bins;
}

// A common value counts for one bin only, so that a column of mostly zeros keeps its resolution.
std::vector<uint8_t> bins_in_order(std::span<const size_t> sizes) {
  constexpr size_t kValueBins = View::kBins - 1;
  std::vector<uint8_t> bins(sizes.size());
  if (sizes.size() <= kValueBins) {
    std::iota(bins.begin(), bins.end(), 1);
    return bins;
  }
  const size_t filled = std::reduce(sizes.begin(), sizes.end());
  const size_t most = (filled - std::ranges::max(sizes)) / (kValueBins / 2);
  size_t total = 0;
  for (const size_t size : sizes) total += std::min(size, most);
  size_t below = 0;
  for (size_t code = 0; code < sizes.size(); ++code) {
    const size_t weight = std::min(sizes[code], most);
    bins[code] = static_cast<uint8_t>(1 + (2 * below + weight) * kValueBins / (2 * total));
    below += weight;
  }
  return bins;
}

}  // namespace

View::View(const Column& whole, const Sample& sample) : View(whole, whole.take(sample.rows())) {
  for (Row& row : values.first_rows) row = sample.rows()[row];
}

View::View(Column whole, const Column& cells)
    : column(std::move(whole)), values(distinct_values(cells)), sizes(coded().level_sizes()) {
  const std::span filled = std::span(sizes).first(values.count());
  std::vector<uint8_t> bin_of = column.is_text() ? bins_by_size(filled) : bins_in_order(filled);
  bin_of.push_back(0);
  bins.resize(cells.size());
  for (size_t place = 0; place < bins.size(); ++place) bins[place] = bin_of[coded().level(place)];
}

bool View::is_categorical() const {
  constexpr size_t kMostNumberedCodes = 50;
  return column.is_text() || values.count() <= 2 ||
         (column.type() == ColumnType::kInteger && values.count() <= kMostNumberedCodes);
}

std::string View::subject() const { return is_phrase ? column.name() : quote(column.name()); }

std::string View::spell(Row row) const {
  if (personal) return "a certain value";
  if (is_delay)
    return fmt::format("{:+.4g} days from the prediction", column.values()[row] / kSecondsPerDay);
  return column.is_text() ? quote(column.text(row)) : column.text(row);
}

std::vector<double> means_by_bin(const View& view, std::span<const double> amounts) {
  std::array<double, View::kBins> sums{};
  std::array<double, View::kBins> rows{};
  for (size_t place = 0; place < amounts.size(); ++place) {
    sums.at(view.bins[place]) += amounts[place];
    ++rows.at(view.bins[place]);
  }
  const double mean =
      std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(amounts.size());
  std::vector<double> means(amounts.size());
  std::ranges::transform(view.bins, amounts, means.begin(), [&](uint8_t bin, double own) {
    return (sums.at(bin) - own + mean) / rows.at(bin) - mean;
  });
  return means;
}

}  // namespace assay
